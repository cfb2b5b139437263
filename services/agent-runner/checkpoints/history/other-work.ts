// A turn's two snapshots can differ by other work too: what was done after a killed runner's agent had stopped, or by
// another workspace in the same repository. Where that can be told, it is left out of the turn, so no undo takes it back.
import { gitIn } from '../../git/git.ts';
import { decodePath, encodePath, splitRecords } from '../../git/snapshot.ts';
import { realPathOf } from '../files/disk.ts';
import { isObjectFile, type Location } from '../files/git-folders.ts';
import { restagedPaths } from '../files/git-index.ts';
import { type Change, entryAt, hasBlob, isReversible, isWithin } from '../files/snapshot.ts';
import { isObjectId, readIndexes, STASH } from './refs.ts';
import { type RepositoryChange, type Sides, unchangedRepository } from './repository-change.ts';

/** Whether a change was made after the turn had stopped. A deletion never counts, since restoring it loses nothing. */
type IsLater = (change: Change) => boolean;

export const isAfter =
  (stoppedBy = Number.POSITIVE_INFINITY): IsLater =>
  ({ after }) =>
    hasBlob(after) && (after.ctimeMs || after.mtimeMs) > stoppedBy;

/** An undo's own changes are known exactly: they are its `writes`. */
export function isNotAmong(writes: Change[]): IsLater {
  const writtenIds = new Map(writes.map(({ path, after }) => [path, after?.id]));
  return (change) => isReversible(change) && hasBlob(change.after) && change.after.id !== writtenIds.get(change.path);
}

function hasLaterRefChange({ commonDir, gitDir, refs, files }: RepositoryChange, isLater: IsLater) {
  const sharedFiles = [STASH, 'reftable/tables.list', ...refs.map(({ name }) => name)];
  const refFiles = new Set([
    `${gitDir}/HEAD`,
    `${gitDir}/logs/HEAD`,
    ...sharedFiles.map((name) => `${commonDir}/${name}`),
  ]);
  return files.some((change) => refFiles.has(change.path) && isLater(change));
}

/** A reftable holds the branches of all worktrees, and can only be restored whole. */
function changesSharedReftable({ end }: Sides, { commonDir, files }: RepositoryChange) {
  if (!end.get(`${commonDir}/worktrees`)?.entries.size || !entryAt(end, `${commonDir}/reftable/tables.list`))
    return false;
  return files.some(({ path }) => path === `${commonDir}/reftable/tables.list`);
}

/** The paths, from the top of the working tree, that were staged, unstaged or committed. */
async function pathsChangedInGit({ blobs }: Sides, { commonDir, gitDir, files, refs }: RepositoryChange) {
  const index = files.find(({ path }) => path === `${gitDir}/index`);
  const [older, newer] = (index && (await readIndexes(blobs, [index.before, index.after]))) ?? [];
  const pathLists = older && newer ? [restagedPaths(older, newer)] : [];
  for (const { before = '', after = '' } of refs) {
    if (!isObjectId(before) || !isObjectId(after)) continue;
    const listing = gitIn(decodePath(commonDir))(['diff-tree', '-r', '-z', '--name-only', before, after]);
    pathLists.push(await listing.then(splitRecords, () => []));
  }
  return pathLists.flat();
}

/** Splits a turn's changes into its own, and the `sharedPaths` that an undo must leave as they are. */
export async function withoutOtherWork(
  sides: Sides,
  location: Location,
  changes: { files: Change[]; repositories: RepositoryChange[] },
  { isLater, busyFolders }: { isLater: IsLater; busyFolders: string[] },
) {
  const { root, git } = location;
  const busyRoots = busyFolders.flatMap((folder) => realPathOf(encodePath(folder)) ?? []);
  const overlapsRoot = (folder: string) => isWithin(root, folder) || isWithin(folder, root);
  const siblings = busyRoots.filter((folder) => git && isWithin(git.top, folder) && !overlapsRoot(folder));

  async function holdsOtherWork(repository: RepositoryChange) {
    if (repository.kind === 'deleted') return false;
    if (hasLaterRefChange(repository, isLater)) return true;
    if (repository.kind === 'changed' && changesSharedReftable(sides, repository)) return true;
    if (!siblings.length || repository.commonDir !== git?.commonDir) return false;
    const paths = await pathsChangedInGit(sides, repository);
    return paths.some((path) => siblings.some((folder) => isWithin(folder, `${git.top}/${path}`)));
  }

  const sharedPaths = changes.files.filter(isLater).map(({ path }) => path);
  const repositories: RepositoryChange[] = [];
  for (const repository of changes.repositories) {
    if (!(await holdsOtherWork(repository))) {
      repositories.push(repository);
      continue;
    }
    const { commonDir, gitDir } = repository;
    // Lost objects still come back, which harms no other work.
    const files = repository.files.filter(({ path }) => isObjectFile(location, path));
    repositories.push({ ...unchangedRepository(commonDir, gitDir), files });
    sharedPaths.push(commonDir);
  }
  const files = changes.files.filter((change) => !isLater(change));
  return { files, repositories, sharedPaths, wasFolderShared: busyRoots.some(overlapsRoot) };
}
