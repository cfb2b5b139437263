// What a turn changed, according to git rather than the agent.
import type { Home } from '../../../shared/base/home.ts';
import { openRepository, type Worktree } from './git.ts';
import { openScratch } from './scratch.ts';
import { inspectPath, listChanges, snapshot, sumChanges } from './snapshot.ts';

type Evidence = ReturnType<typeof sumChanges>;

const NOTHING = sumChanges([]);

/** Detects changes to a file that the snapshot did not read. */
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
): Promise<() => Promise<Evidence>> {
  let scratch: ReturnType<typeof openScratch> | undefined;

  async function takeSnapshot() {
    const repository = await openRepository(workspacePath, worktree);
    if (!repository) return;
    scratch ??= openScratch(home);
    const git = scratch.gitFor(repository);
    const { tree, skipped } = await snapshot(repository, git);
    return { git, tree, skipped: new Map(skipped.map((path) => [path, fingerprint(workspacePath, path)])) };
  }

  const before = await takeSnapshot().catch(() => undefined);

  async function count() {
    const after = before && (await takeSnapshot());
    if (!before || !after) return NOTHING;
    const changes = before.tree === after.tree ? [] : await listChanges(after.git, before.tree, after.tree);
    const unread = new Set([...before.skipped.keys(), ...after.skipped.keys()]);
    const counted = sumChanges(changes.filter(({ paths }) => !paths.some((path) => unread.has(path))));
    for (const path of unread) if (before.skipped.get(path) !== fingerprint(workspacePath, path)) counted.files++;
    return counted;
  }

  let evidence: Promise<Evidence> | undefined;
  return () => {
    evidence ??= count()
      .finally(() => scratch?.remove())
      .catch(() => NOTHING);
    return evidence;
  };
}
