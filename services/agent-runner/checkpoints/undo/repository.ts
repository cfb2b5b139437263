// Takes back what a turn did to one repository's git folder.
import { type GitFolders, isObjectFile, isObjectFolder, type Location } from '../files/git-folders.ts';
import { formatIndex, isSameStaged, restagedPaths, stagedAt } from '../files/git-index.ts';
import {
  type Change,
  entriesBelow,
  hasBlob,
  isReversible,
  isSame,
  isWithin,
  nameOf,
  parentOf,
} from '../files/snapshot.ts';
import { readIndexes, readRefs } from '../history/refs.ts';
import { isRestaged, isStateFile, type RepositoryChange } from '../history/repository-change.ts';
import type { Rescue } from '../history/rescue.ts';
import type { Draft } from './draft.ts';
import { revertRefs, writeRefs } from './refs.ts';

/** Git's lock files belong to a running command, so they are never brought back. */
const isRestorable = (change: Change) => isReversible(change) && !(change.path.endsWith('.lock') && change.before);

/** Reverts what the turn staged or unstaged, and keeps what was staged since. Returns whether the index changed. */
async function revertIndex(draft: Draft, change: Change) {
  const entry = draft.get(change.path);
  const indexes = isSame(entry, change.after)
    ? undefined
    : await readIndexes(draft.blobs, [change.before, change.after, entry]);
  const [before, after, current] = indexes ?? [];
  if (!before || !after || !current) {
    draft.revert([change]);
    return !isSame(entry, change.before);
  }
  const paths = new Set(restagedPaths(before, after).filter((path) => !isSameStaged(current, before, path)));
  if (!paths.size) return false;
  if ([...paths].some((path) => !isSameStaged(current, after, path))) draft.collisions.add(change.path);
  const keptEntries = current.entries.filter(({ path }) => !paths.has(path));
  const restoredEntries = [...paths].flatMap((path) => stagedAt(before, path));
  draft.write(change.path, formatIndex({ ...current, entries: [...keptEntries, ...restoredEntries] }));
  return true;
}

/** Takes back every change to a repository that the turn made or destroyed. */
async function revertWholeRepository(draft: Draft, location: Location, { commonDir, kind, files }: RepositoryChange) {
  const changes: Change[] = [];
  for (const change of files.filter(isRestorable)) {
    const entry = draft.get(change.path);
    // An index that was only rewritten, as by `git status`, must not count as a collision.
    const isIndexOnlyRefreshed =
      nameOf(change.path) === 'index' && !(await isRestaged(draft.blobs, { before: change.after, after: entry }));
    const isKeptObject = kind === 'deleted' && !change.before && isObjectFile(location, change.path);
    if (!isKeptObject) changes.push(isIndexOnlyRefreshed ? { ...change, after: entry } : change);
  }
  draft.revert(changes);
  // If the turn created the git folder, delete all of it. Objects or refs added since then are a collision.
  if (!files.some(({ path, before }) => path === commonDir && !before)) return;
  for (const [path, entry] of entriesBelow(draft.snapshot, commonDir))
    if (hasBlob(entry) && (isObjectFile(location, path) || isWithin(`${commonDir}/refs`, path)))
      draft.collisions.add(commonDir);
  draft.removeTree(commonDir);
}

/**
 * Reverts a turn's changes to one repository. Returns the reverted ref changes, and whether the index and the stash
 * were restored.
 */
export async function revertRepository(draft: Draft, location: Location, repository: RepositoryChange) {
  const { commonDir, gitDir, kind, files } = repository;
  if (kind !== 'changed') {
    await revertWholeRepository(draft, location, repository);
    return { reverted: [], restoresStash: false, restoresIndex: false };
  }
  if (!draft.get(commonDir)) draft.collisions.add(commonDir);
  const refs = await revertRefs(draft, repository);
  const index = files.find(({ path }) => path === `${gitDir}/index`);
  const restoresIndex = repository.isRestaged && index !== undefined && (await revertIndex(draft, index));

  const stateFileChanges: Change[] = [];
  const optionalChanges: Change[] = [];
  const reflogs = new Set(refs.reverted.map(({ name }) => `${commonDir}/logs/${name}`));
  for (const change of files.filter(isRestorable)) {
    const name = isWithin(gitDir, change.path) ? change.path.slice(gitDir.length + 1) : undefined;
    if (reflogs.has(change.path)) optionalChanges.push(change);
    // Objects are never deleted, since later commits may use them.
    const isNewObject = !change.before && isObjectFolder(location, change.path);
    if (name === undefined || isNewObject || isObjectFile(location, change.path)) continue;
    if (isStateFile(name)) stateFileChanges.push(change);
    else if (!/^((logs\/)?refs|worktrees|packed-refs|index|shallow|FETCH_HEAD)(\/|$)/.test(name))
      optionalChanges.push(change);
  }
  draft.revert(stateFileChanges);
  // Settings, hooks and reflogs are restored only if they have not changed since. They never block an undo.
  draft.revert(optionalChanges, { isOptional: true });
  return { ...refs, restoresIndex };
}

/** Makes the repository a shallow one with the rescued commits, and deletes the refs that would point to nothing. */
export async function restoreRescue(draft: Draft, { commonDir, gitDir }: GitFolders, rescue: Rescue) {
  for (const [name, entry] of rescue.files) draft.put(`${commonDir}/${name}`, entry);
  draft.write(`${commonDir}/shallow`, rescue.shallowCommits.map((id) => `${id}\n`).join(''));
  for (const name of ['info/commit-graph', 'info/commit-graphs', 'pack/multi-pack-index'])
    draft.removeTree(`${commonDir}/objects/${name}`);
  const refs = await readRefs(draft.blobs, draft.snapshot, commonDir, gitDir);
  const lostRefs = [...refs.values.keys()].filter((name) => name.startsWith('refs/remotes/')).concat(rescue.lostTags);
  writeRefs(draft, commonDir, refs, new Map(lostRefs.map((name) => [name, undefined])));
}

/** Brings back deleted or damaged git objects, in the repositories that are still there. */
export function restoreObjects(draft: Draft, lostObjects: Change[]) {
  for (const { path, before } of lostObjects) {
    const gitDir = /^(.*?)(\/lfs)?\/objects\/[^/]+\/[^/]+(\/[0-9a-f]{64})?$/s.exec(path)?.[1] ?? parentOf(path);
    if (draft.get(`${gitDir}/HEAD`) && !isSame(draft.get(path), before)) draft.put(path, before);
  }
}
