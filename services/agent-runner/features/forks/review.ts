// Shows what merging a fork would change: its current files, compared with its merge base with the main checkout.
import { branchOf, MAX_COMMIT_MESSAGE_CHARS } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { OutgoingResult } from '../../../../shared/wire/messages.ts';
import { toLongText } from '../../../../shared/wire/values.ts';
import { Problem } from '../../base/problem.ts';
import { makeVisible } from '../../base/visible.ts';
import { findBase, readChanges } from '../../git/changes.ts';
import { findCommit, openRepository, openWorktree, outputText } from '../../git/git.ts';
import { type Scratch, withScratch } from '../../git/scratch.ts';
import { decodePath } from '../../git/snapshot.ts';
import { displayName } from '../../outbound/changed-files.ts';
import { describeChanges, diffResult, hasChanges } from '../../outbound/diff.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { type Fork, headRefOf } from '../../workspaces/fork-record.ts';
import { ignoredFiles, unmergeableRepositories } from './leftovers.ts';
import { forkTexts } from './texts.ts';

export type Inspection = Awaited<ReturnType<typeof inspectInScratch>>;

/** Like `inspectFork`, but the fork's files stay readable as git objects for as long as `scratch` exists. */
export async function inspectInScratch({ config }: Service, fork: Fork, scratch: Scratch, shouldKeepObjects = false) {
  const [main, worktree] = await Promise.all([openRepository(fork.main), openWorktree(fork)]);
  if (!main || main.prefix) throw new Problem(forkTexts[config.language].noMain(fork.main));
  const [head, targetBranch, forkHead, forkBranch] = await Promise.all([
    main.git(['rev-parse', '--verify', 'HEAD^{commit}']).then(outputText),
    main.git(['branch', '--show-current']).then(outputText),
    findCommit(main.git, headRefOf(fork)),
    findCommit(main.git, `refs/heads/${branchOf(fork.key)}`),
  ]);
  // Compare the fork with its merge base and not with its own branch, which the agent could move to hide a change. The
  // merge base is always in the main checkout's history. The fork's HEAD counts too, as the agent may have switched to
  // another branch and merged newer commits there.
  const forkTips = [forkHead, forkBranch].filter((commit) => commit !== undefined);
  const base = outputText(await main.git(['merge-base', head, ...(forkTips.length ? forkTips : [headRefOf(fork)])]));
  const changeSet = await readChanges(scratch, worktree, base, { keep: shouldKeepObjects });
  return {
    ...changeSet,
    fork,
    main,
    worktree,
    head,
    into: targetBranch,
    base,
    forkHead: forkHead ?? base,
    digest: `${changeSet.tree} ${base} ${targetBranch}`,
  };
}

/**
 * Reads how a fork differs from its merge base. If `keep` is true, the fork's files are also stored as git objects in
 * the repository, so that they can be committed later.
 */
export const inspectFork = (service: Service, fork: Fork, { keep = false } = {}) =>
  withScratch(service.home, (scratch) => inspectInScratch(service, fork, scratch, keep));

/**
 * Joins the messages of the agent's commits, oldest first. A result that is too long is cut at the end of a paragraph.
 */
async function readAgentMessage({ scrubber }: Service, { main, base, forkHead }: Inspection) {
  const log = await main.git(['log', '--reverse', '--no-merges', '--format=%B', `${base}..${forkHead}`, '--']);
  const message = makeVisible(scrubber.scrub(log.toString().trim()));
  if (message.length <= MAX_COMMIT_MESSAGE_CHARS) return message || undefined;
  return message.slice(0, Math.max(0, message.lastIndexOf('\n\n', MAX_COMMIT_MESSAGE_CHARS))) || undefined;
}

/**
 * Builds the card on which a person reviews a fork before merging it: a summary and a patch. The patch begins with a
 * list of the changed files that it leaves out.
 */
export async function buildReview(service: Service, inspection: Inspection): Promise<OutgoingResult<'fork.review'>> {
  const texts = forkTexts[service.config.language];
  const [message, unmergeablePaths, ignoredPaths] = await Promise.all([
    readAgentMessage(service, inspection),
    unmergeableRepositories(inspection.worktree, inspection),
    ignoredFiles(inspection.worktree, inspection),
  ]);
  const displayNames = (paths: string[]) => paths.map((path) => displayName(service, decodePath(path)));
  const isEmpty = !hasChanges(inspection);
  const { text, patch, omitted } = describeChanges(service, inspection.worktree.folder, inspection);
  const omittedFromPatchCount = omitted.length - inspection.skipped.length;
  const omittedHeader = omitted.map(({ name, why }) => `# ${name}: ${why}\n`).join('');
  const fullPatch = omittedHeader + makeVisible(patch.toString());
  // Chat text is scrubbed more aggressively than files. If that would alter the patch, it is sent as a file.
  const isUnchangedByScrub = service.scrubber.scrub(fullPatch) === fullPatch;
  return {
    type: 'review',
    text: paragraphs(
      !isEmpty && text,
      unmergeablePaths.length > 0 &&
        texts.willRefuse(
          texts.obstacles.nested(inspection.into, inspection.worktree.folder),
          displayNames(unmergeablePaths),
        ),
      ignoredPaths.length > 0 && texts.ignored(displayNames(ignoredPaths)),
      omittedFromPatchCount > 0 && texts.unseen(omittedFromPatchCount),
    ),
    patch: isUnchangedByScrub ? toLongText(fullPatch) : { text: omittedHeader, whole: Buffer.from(fullPatch) },
    digest: inspection.digest,
    into: service.scrubber.scrub(inspection.into),
    empty: isEmpty,
    message,
  };
}

/** Answers `/diff` in a fork. Unlike in a main checkout, the diff includes what the agent has committed. */
export async function diffFork(service: Service, fork: Fork, against?: string): Promise<OutgoingResult<'diff'>> {
  if (!against) return diffResult(service, fork.top, await inspectFork(service, fork));
  const worktree = await openWorktree(fork);
  const base = await findBase(
    worktree.git,
    against.replace(/^(?:HEAD|@)(?=$|[~^]|@\{)/, headRefOf(fork)),
    headRefOf(fork),
  );
  if (!base) return { type: 'failed', text: diffTexts[service.config.language].unknownRevision(against) };
  const changeSet = await withScratch(service.home, (scratch) => readChanges(scratch, worktree, base.commit));
  return diffResult(service, fork.top, changeSet, { against, isMergeBase: base.isMergeBase });
}
