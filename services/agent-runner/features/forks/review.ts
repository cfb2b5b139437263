// What merging a fork would bring: its files as they are now, against the last commit that it shares with main.
import { branchOf } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { toLongText, writeToSpool } from '../../../../shared/wire/spool.ts';
import { Problem } from '../../base/problem.ts';
import { makeVisible } from '../../base/visible.ts';
import { readChanges } from '../../git/changes.ts';
import { findCommit, lineOf, openRepository, openWorktree } from '../../git/git.ts';
import { nameOf } from '../../git/snapshot.ts';
import { describeChanges, diffResult, plainName } from '../../outbound/diff.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { type Fork, headOf } from '../../workspaces/fork-record.ts';
import { ignoredFiles, strandedRepositories } from './leftovers.ts';
import { forkTexts } from './texts.ts';

export type Inspection = Awaited<ReturnType<typeof inspectFork>>;

/** With `keep`, the tree's objects go into the repository, for a commit. */
export async function inspectFork({ config, home }: Service, fork: Fork, { keep = false } = {}) {
  const [main, own] = await Promise.all([openRepository(fork.main), openWorktree(fork)]);
  if (!main || main.prefix) throw new Problem(forkTexts[config.language].noMain(fork.main));
  const [head, into] = await Promise.all([
    main.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(lineOf),
    main.git(['branch', '--show-current']).then(lineOf),
  ]);
  // Wherever the agent points its branch, this is a commit of main's, and the diff from it is shown.
  const base = lineOf(await main.git(['merge-base', head, `refs/heads/${branchOf(fork.key)}`]));
  const found = await readChanges(home, own, base, { keep });
  return { ...found, main, own, head, into, base, digest: `${found.tree} ${base} ${into}` };
}

/** The card's content. A file that the patch leaves out is named at its top, where no list is cut short. */
export async function reviewOf(service: Service, found: Inspection): Promise<ResultOf<'fork.review'>> {
  const texts = forkTexts[service.config.language];
  const [stranded, ignored] = await Promise.all([
    strandedRepositories(found.own, found),
    ignoredFiles(found.own, found),
  ]);
  const shown = (paths: string[]) => paths.map((path) => plainName(service, nameOf(path)));
  const empty = !found.changes.length && !found.skipped.length;
  const { text, patch, left } = describeChanges(service, found.own.folder, found);
  const unseen = left.length - found.skipped.length;
  const names = left.map(({ name, why }) => `# ${name}: ${why}\n`).join('');
  const whole = names + makeVisible(patch.toString());
  // A chat message is redacted on weaker evidence than a file. A patch that this would alter goes as a file.
  const staysTrue = service.scrubber.scrub(whole) === whole;
  return {
    type: 'review',
    text: paragraphs(
      !empty && text,
      stranded.length > 0 && texts.willRefuse(texts.obstacles.nested(found.into, found.own.folder), shown(stranded)),
      ignored.length > 0 && texts.ignored(shown(ignored)),
      unseen > 0 && texts.unseen(unseen),
    ),
    patch: staysTrue ? toLongText(service.home, whole) : { text: names, whole: writeToSpool(service.home, whole) },
    digest: found.digest,
    into: service.scrubber.scrub(found.into),
    empty,
  };
}

/** For `/diff`, which in a fork also shows what its agent has committed. */
export async function diffFork(service: Service, fork: Fork, against?: string): Promise<ResultOf<'diff'>> {
  if (!against) return diffResult(service, fork.top, await inspectFork(service, fork));
  const own = await openWorktree(fork);
  const base = await findCommit(own.git, against.replace(/^(?:HEAD|@)(?=$|[~^]|@\{)/, headOf(fork)));
  if (!base) return { type: 'failed', text: diffTexts[service.config.language].unknownRevision(against) };
  return diffResult(service, fork.top, await readChanges(service.home, own, base), against);
}
