// Counts the files and lines that a turn changed. The counts come from git, so they do not rely on the agent's word.
import type { Home } from '../../../shared/base/home.ts';
import { openRepository, type Worktree } from './git.ts';
import { openScratch } from './scratch.ts';
import { inspectPath, listChanges, snapshot, sumChanges } from './snapshot.ts';

type ChangeCounts = ReturnType<typeof sumChanges>;

const NO_CHANGES = sumChanges([]);

/** A file's size and modification time, which reveal a change to a file that the snapshot skipped. */
function fingerprint(folder: string, path: string) {
  const stats = inspectPath(folder, path)?.stats;
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : stats?.isDirectory();
}

/**
 * Takes a baseline, and returns a function that counts the changes since then. Always call that function, because it
 * also deletes the baseline. A second call returns the same counts. Neither function rejects: if git fails, the counts
 * are zero.
 */
export async function watchChanges(
  home: Home,
  workspacePath: string,
  worktree?: Worktree,
): Promise<() => Promise<ChangeCounts>> {
  let scratch: ReturnType<typeof openScratch> | undefined;

  async function takeSnapshot() {
    const repository = await openRepository(workspacePath, worktree);
    if (!repository) return;
    scratch ??= openScratch(home);
    const git = scratch.gitFor(repository);
    const { tree, skipped } = await snapshot(repository, git);
    return { git, tree, skipped: new Map(skipped.map((path) => [path, fingerprint(workspacePath, path)])) };
  }

  const baseline = await takeSnapshot().catch(() => undefined);

  async function countChanges() {
    const latestSnapshot = baseline && (await takeSnapshot());
    if (!baseline || !latestSnapshot) return NO_CHANGES;
    const changes =
      baseline.tree === latestSnapshot.tree
        ? []
        : await listChanges(latestSnapshot.git, baseline.tree, latestSnapshot.tree);
    const skippedPaths = new Set([...baseline.skipped.keys(), ...latestSnapshot.skipped.keys()]);
    const counts = sumChanges(changes.filter(({ paths }) => !paths.some((path) => skippedPaths.has(path))));
    for (const path of skippedPaths)
      if (baseline.skipped.get(path) !== fingerprint(workspacePath, path)) counts.files++;
    return counts;
  }

  let countsPromise: Promise<ChangeCounts> | undefined;
  return () => {
    countsPromise ??= countChanges()
      .finally(() => scratch?.remove())
      .catch(() => NO_CHANGES);
    return countsPromise;
  };
}
