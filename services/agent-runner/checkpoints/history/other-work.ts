// Separates a turn's own changes from other work between its two snapshots: edits made after a crash had stopped the
// agent, or by another workspace in the same repository. An undo must not take that other work back.
import { gitIn } from '../../git/git.ts';
import { decodePath, encodePath, splitRecords } from '../../git/snapshot.ts';
import { realPathOf } from '../files/disk.ts';
import { isObjectFile, type Location } from '../files/git-folders.ts';
import { restagedPaths } from '../files/git-index.ts';
import { type Change, entryAt, hasBlob, isReversible, isWithin } from '../files/snapshot.ts';
import { isObjectId, readIndexes, STASH } from './refs.ts';
import { type RepositoryChange, type SnapshotPair, unchangedRepository } from './repository-change.ts';

/** Whether a change was made after the turn had stopped. A deletion never counts, since undoing it loses nothing. */
type LaterChangeTest = (change: Change) => boolean;

/** Returns a test for the files that were written after the time `stoppedBy`. */
export const writtenAfterTest =
  (stoppedBy = Number.POSITIVE_INFINITY): LaterChangeTest =>
  ({ after }) =>
    hasBlob(after) && (after.ctimeMs || after.mtimeMs) > stoppedBy;

/** Returns a test for the files that someone else wrote during an undo: those whose content is not in `writes`. */
export function writtenByOthersTest(writes: Change[]): LaterChangeTest {
  const writtenIds = new Map(writes.map(({ path, after }) => [path, after?.id]));
  return (change) => isReversible(change) && hasBlob(change.after) && change.after.id !== writtenIds.get(change.path);
}

function hasLaterRefChange({ commonDir, gitDir, refs, files }: RepositoryChange, isLater: LaterChangeTest) {
  const sharedFiles = [STASH, 'reftable/tables.list', ...refs.map(({ name }) => name)];
  const refFiles = new Set([
    `${gitDir}/HEAD`,
    `${gitDir}/logs/HEAD`,
    ...sharedFiles.map((name) => `${commonDir}/${name}`),
  ]);
  return files.some((change) => refFiles.has(change.path) && isLater(change));
}

/**
 * Whether the turn changed a reftable (git's binary ref store) that other worktrees use too. A reftable can only be
 * restored whole, which would reset their branches as well.
 */
function changesSharedReftable({ end }: SnapshotPair, { commonDir, files }: RepositoryChange) {
  if (!end.get(`${commonDir}/worktrees`)?.entries.size || !entryAt(end, `${commonDir}/reftable/tables.list`))
    return false;
  return files.some(({ path }) => path === `${commonDir}/reftable/tables.list`);
}

/** The paths, from the top of the working tree, that were staged, unstaged or committed. */
async function pathsChangedInGit({ blobs }: SnapshotPair, { commonDir, gitDir, files, refs }: RepositoryChange) {
  const index = files.find(({ path }) => path === `${gitDir}/index`);
  const [olderIndex, newerIndex] = (index && (await readIndexes(blobs, [index.before, index.after]))) ?? [];
  const pathLists = olderIndex && newerIndex ? [restagedPaths(olderIndex, newerIndex)] : [];
  for (const { before = '', after = '' } of refs) {
    if (!isObjectId(before) || !isObjectId(after)) continue;
    const diffOutput = gitIn(decodePath(commonDir))(['diff-tree', '-r', '-z', '--name-only', before, after]);
    pathLists.push(await diffOutput.then(splitRecords, () => []));
  }
  return pathLists.flat();
}

/** Splits a turn's changes into its own, and the `sharedPaths` that an undo must leave as they are. */
export async function withoutOtherWork(
  snapshotPair: SnapshotPair,
  location: Location,
  changes: { files: Change[]; repositories: RepositoryChange[] },
  { isLater, busyFolders }: { isLater: LaterChangeTest; busyFolders: string[] },
) {
  const { root, git } = location;
  const busyRoots = busyFolders.flatMap((folder) => realPathOf(encodePath(folder)) ?? []);
  const overlapsRoot = (folder: string) => isWithin(root, folder) || isWithin(folder, root);
  const busySiblingFolders = busyRoots.filter((folder) => git && isWithin(git.top, folder) && !overlapsRoot(folder));

  async function holdsOtherWork(repository: RepositoryChange) {
    if (repository.kind === 'deleted') return false;
    if (hasLaterRefChange(repository, isLater)) return true;
    if (repository.kind === 'changed' && changesSharedReftable(snapshotPair, repository)) return true;
    if (!busySiblingFolders.length || repository.commonDir !== git?.commonDir) return false;
    const paths = await pathsChangedInGit(snapshotPair, repository);
    return paths.some((path) => busySiblingFolders.some((folder) => isWithin(folder, `${git.top}/${path}`)));
  }

  const sharedPaths = changes.files.filter(isLater).map(({ path }) => path);
  const repositories: RepositoryChange[] = [];
  for (const repository of changes.repositories) {
    if (!(await holdsOtherWork(repository))) {
      repositories.push(repository);
      continue;
    }
    const { commonDir, gitDir } = repository;
    // Keep the changes to object files, since restoring a deleted git object cannot harm anyone else's work.
    const files = repository.files.filter(({ path }) => isObjectFile(location, path));
    repositories.push({ ...unchangedRepository(commonDir, gitDir), files });
    sharedPaths.push(commonDir);
  }
  const files = changes.files.filter((change) => !isLater(change));
  return { files, repositories, sharedPaths, wasFolderShared: busyRoots.some(overlapsRoot) };
}
