// What a turn changed, according to git rather than the agent.
import type { Home } from '../../../shared/base/home.ts';
import { openRepository, type Worktree } from './git.ts';
import { openScratch } from './scratch.ts';
import { inspect, listChanges, snapshot, total } from './snapshot.ts';

type Evidence = ReturnType<typeof total>;

const NOTHING = total([]);

/** Stands in for the content of a file that was not read. */
function stamp(folder: string, path: string) {
  const stats = inspect(folder, path)?.stats;
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs}` : stats?.isDirectory();
}

/**
 * Takes a baseline, and gives the function that counts what has changed since. Call that whatever becomes of the turn,
 * because it also frees the baseline; a second call repeats the count. Neither rejects: what git cannot tell is zero.
 */
export async function watchChanges(
  home: Home,
  workspacePath: string,
  worktree?: Worktree,
): Promise<() => Promise<Evidence>> {
  let scratch: ReturnType<typeof openScratch> | undefined;

  async function look() {
    const repository = await openRepository(workspacePath, worktree);
    if (!repository) return;
    scratch ??= openScratch(home);
    const git = scratch.over(repository);
    const { tree, skipped } = await snapshot(repository, git);
    return { git, tree, skipped: new Map(skipped.map((path) => [path, stamp(workspacePath, path)])) };
  }

  const before = await look().catch(() => undefined);

  async function count() {
    const after = before && (await look());
    if (!before || !after) return NOTHING;
    const changes = before.tree === after.tree ? [] : await listChanges(after.git, before.tree, after.tree);
    const unread = new Set([...before.skipped.keys(), ...after.skipped.keys()]);
    const counted = total(changes.filter(({ paths }) => !paths.some((path) => unread.has(path))));
    for (const path of unread) if (before.skipped.get(path) !== stamp(workspacePath, path)) counted.files++;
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
