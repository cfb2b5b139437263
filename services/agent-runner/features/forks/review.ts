// Shows what merging a fork would change: its current files, compared with its merge base with the main checkout.
import { branchOf } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { toLongText, writeToSpool } from '../../../../shared/wire/spool.ts';
import { Problem } from '../../base/problem.ts';
import { makeVisible } from '../../base/visible.ts';
import { readChanges } from '../../git/changes.ts';
import { findCommit, openRepository, openWorktree, outputText } from '../../git/git.ts';
import { decodePath } from '../../git/snapshot.ts';
import { describeChanges, diffResult, displayName } from '../../outbound/diff.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { type Fork, headRefOf } from '../../workspaces/fork-record.ts';
import { ignoredFiles, unmergeableRepositories } from './leftovers.ts';
import { forkTexts } from './texts.ts';

export type Inspection = Awaited<ReturnType<typeof inspectFork>>;

/** With `keep`, the tree's objects go into the repository, for a commit. */
export async function inspectFork({ config, home }: Service, fork: Fork, { keep = false } = {}) {
  const [main, worktree] = await Promise.all([openRepository(fork.main), openWorktree(fork)]);
  if (!main || main.prefix) throw new Problem(forkTexts[config.language].noMain(fork.main));
  const [head, into] = await Promise.all([
    main.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(outputText),
    main.git(['branch', '--show-current']).then(outputText),
  ]);
  // Even if the agent has moved its branch, the merge base is one of the main checkout's commits, so no change is
  // hidden.
  const base = outputText(await main.git(['merge-base', head, `refs/heads/${branchOf(fork.key)}`]));
  const found = await readChanges(home, worktree, base, { keep });
  return { ...found, main, worktree, head, into, base, digest: `${found.tree} ${base} ${into}` };
}

/** The content of the merge card. Files that the patch omits are all listed at the top of the patch. */
export async function reviewOf(service: Service, found: Inspection): Promise<ResultOf<'fork.review'>> {
  const texts = forkTexts[service.config.language];
  const [unmergeable, ignored] = await Promise.all([
    unmergeableRepositories(found.worktree, found),
    ignoredFiles(found.worktree, found),
  ]);
  const displayNames = (paths: string[]) => paths.map((path) => displayName(service, decodePath(path)));
  const empty = !found.changes.length && !found.skipped.length;
  const { text, patch, omitted } = describeChanges(service, found.worktree.folder, found);
  const unshownCount = omitted.length - found.skipped.length;
  const omittedHeader = omitted.map(({ name, why }) => `# ${name}: ${why}\n`).join('');
  const fullPatch = omittedHeader + makeVisible(patch.toString());
  // Chat text is scrubbed more aggressively than files. If that would alter the patch, it is sent as a file.
  const survivesScrub = service.scrubber.scrub(fullPatch) === fullPatch;
  return {
    type: 'review',
    text: paragraphs(
      !empty && text,
      unmergeable.length > 0 &&
        texts.willRefuse(texts.obstacles.nested(found.into, found.worktree.folder), displayNames(unmergeable)),
      ignored.length > 0 && texts.ignored(displayNames(ignored)),
      unshownCount > 0 && texts.unseen(unshownCount),
    ),
    patch: survivesScrub
      ? toLongText(service.home, fullPatch)
      : { text: omittedHeader, whole: writeToSpool(service.home, fullPatch) },
    digest: found.digest,
    into: service.scrubber.scrub(found.into),
    empty,
  };
}

/** Answers `/diff` in a fork. Unlike in a main checkout, the diff includes what the agent has committed. */
export async function diffFork(service: Service, fork: Fork, against?: string): Promise<ResultOf<'diff'>> {
  if (!against) return diffResult(service, fork.top, await inspectFork(service, fork));
  const worktree = await openWorktree(fork);
  const base = await findCommit(worktree.git, against.replace(/^(?:HEAD|@)(?=$|[~^]|@\{)/, headRefOf(fork)));
  if (!base) return { type: 'failed', text: diffTexts[service.config.language].unknownRevision(against) };
  return diffResult(service, fork.top, await readChanges(service.home, worktree, base), against);
}
