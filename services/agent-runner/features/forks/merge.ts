// Merges a fork as one new commit. All is worked out among git's objects, and only a fast-forward touches the checkout.
import { join } from 'node:path';
import type { Service } from '../../../../shared/runtime/service.ts';
import { resolveInside } from '../../assess/paths.ts';
import { Problem } from '../../base/problem.ts';
import { type Git, GitError, lineOf } from '../../git/git.ts';
import { nameOf, records, toInput } from '../../git/snapshot.ts';
import { type Fork, writeFork } from '../../workspaces/fork-record.ts';
import { strandedRepositories } from './leftovers.ts';
import type { Inspection } from './review.ts';
import { finishMerge, prepareRollback } from './rollback.ts';
import { forkTexts } from './texts.ts';

type Obstacle = keyof typeof forkTexts.en.obstacles;

/** Of these paths, those that git would pass through a filter such as LFS, which Caraka never runs. */
async function filtered(git: Git, paths: string[]) {
  const fields = records(await git(['check-attr', '-z', '--stdin', 'filter'], { input: toInput(paths) }));
  return paths.filter((_, at) => !/^(unspecified|unset)$/.test(fields[at * 3 + 2] ?? ''));
}

async function uncommitted(git: Git) {
  const lists = [git(['diff-index', '--cached', '--name-only', '-z', 'HEAD', '--']), git(['ls-files', '-z', '-m'])];
  return (await Promise.all(lists)).flatMap(records);
}

/** The fork's commit, if an earlier attempt got it in. */
export async function mergedAlready({ merging }: Fork, { main, head }: Inspection) {
  const isIn = merging && (await main.git(['merge-base', '--is-ancestor', merging, head]).catch(() => undefined));
  return isIn ? merging : undefined;
}

/** Returns the new commit. A Problem says what stands in the way. After a failure, neither side has changed. */
export async function mergeFork(
  service: Service,
  fork: Fork,
  found: Inspection,
  message: string,
  isBusy: () => boolean,
) {
  const { home, config, scrubber } = service;
  const texts = forkTexts[config.language];
  const { main, own, head, into, base, tree } = found;
  const { git } = main;

  function refuseAny(obstacle: Obstacle, paths: string[]) {
    const names = [...new Set(paths)].map((path) => scrubber.scrub(nameOf(path)));
    if (names.length) throw new Problem(texts.notMerged(texts.obstacles[obstacle](into, fork.top), names));
  }

  const commit = async (content: string, parent: string) =>
    lineOf(await git(['commit-tree', content, '-p', parent], { input: Buffer.from(message) }));

  async function combine(theirs: string) {
    try {
      return records(await git(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', head, theirs]))[0];
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      refuseAny('conflict', records(error.output).slice(1));
      throw /^usage:|--write-tree/.test(error.message) ? new Problem(texts.notMerged(texts.oldGit)) : error;
    }
  }

  if (!into) throw new Problem(texts.notMerged(texts.detached));
  const paths = found.changes.flatMap((change) => change.paths);
  const isOurs = (path: string) => resolveInside(home.root, join(fork.main, nameOf(path)));
  refuseAny('nested', await strandedRepositories(own, found));
  refuseAny('unread', found.skipped);
  refuseAny('home', resolveInside(home.root, fork.main) ? [] : paths.filter(isOurs));
  refuseAny('filtered', (await Promise.all([filtered(git, paths), filtered(own.git, paths)])).flat());
  refuseAny('dirty', await uncommitted(git));

  const shown = await commit(tree, base);
  const merging = head === base ? shown : await commit(`${await combine(shown)}`, head);
  if (isBusy()) throw new Problem(texts.notMerged(texts.mainBusy));
  writeFork(home, { ...fork, merging });
  await prepareRollback(home, fork, git, head, merging);
  // Each flag also overrules a setting of the repository's. Git itself refuses to replace a file that it does not track.
  const plainly = ['--no-overwrite-ignore', '--no-verify-signatures', '--no-autostash', '--no-squash', '--commit'];
  try {
    await git(['merge', '--quiet', '--no-stat', '--no-edit', ...plainly, '--ff-only', merging]);
  } catch (error) {
    const inTheWay = error instanceof GitError ? error.message.match(/(?<=^\t).+/gm) : undefined;
    refuseAny('untracked', inTheWay?.map((name) => Buffer.from(name).toString('latin1')) ?? []);
    throw error;
  } finally {
    await finishMerge(service, fork);
  }
  return merging;
}
