// Works out what a turn did to each repository, from the snapshots at its start and its end.
import { type Location, repositoriesIn } from '../files/git-folders.ts';
import { restagedPaths } from '../files/git-index.ts';
import { type Change, entryAt, isSame, isWithin, type Snapshot } from '../files/snapshot.ts';
import type { Blobs } from '../store/blobs.ts';
import {
  isObjectId,
  parseReflog,
  type ReflogEntry,
  type Refs,
  readIndexes,
  readRefs,
  readTexts,
  STASH,
} from './refs.ts';

export interface RefChange {
  name: string;
  before?: string;
  after?: string;
}

export interface RepositoryChange {
  commonDir: string;
  gitDir: string;
  /** `made` and `deleted` mean that there was no working repository at the turn's start, or at its end. */
  kind: 'made' | 'deleted' | 'changed';
  /** The changed files and folders in `commonDir`. */
  files: Change[];
  /** The changes to refs that are this checkout's own. */
  refs: RefChange[];
  /** The branches and tags that changed, perhaps from another checkout. */
  sharedRefs: string[];
  /** What the refs pointed to at the start, if the turn made a branch or ended on no branch. */
  earlierTips: string[];
  /** The commit that the turn ended on, if that was on no branch. */
  detachedHead?: string;
  stash?: { before: ReflogEntry[]; added: string[]; dropped: string[] };
  isRestaged: boolean;
}

export function unchangedRepository(commonDir: string, gitDir: string): RepositoryChange {
  return {
    commonDir,
    gitDir,
    kind: 'changed',
    files: [],
    refs: [],
    sharedRefs: [],
    earlierTips: [],
    isRestaged: false,
  };
}

/** These refs record what a remote or Caraka holds, so an undo only brings back those that were destroyed. */
export const isRecordRef = (name: string) => /^refs\/(remotes|prefetch|caraka)\//.test(name);

/** The files that say what is checked out and which merge, rebase or the like is under way. */
export const isStateFile = (pathInGitDir: string) =>
  /^((MERGE_|CHERRY_PICK_|REVERT_|REBASE_)?HEAD$|MERGE_|BISECT_|(rebase-merge|rebase-apply|sequencer|reftable)(\/|$))/.test(
    pathInGitDir,
  );

/** Whether a change is more than git's own housekeeping. */
export function changesGit({ kind, refs, stash, isRestaged, files, gitDir, commonDir }: RepositoryChange) {
  if (kind !== 'changed' || isRestaged || stash || refs.some(({ name }) => !isRecordRef(name))) return true;
  const ownNames = files.flatMap(({ path }) => (isWithin(gitDir, path) ? path.slice(gitDir.length + 1) : []));
  if (ownNames.some((name) => isStateFile(name) || /^(config$|hooks\/)/.test(name))) return true;
  // Repacking deletes objects too, but it adds a pack.
  const objects = files.filter(({ path }) => /^\/objects\/(\w\w|pack)\//.test(path.slice(commonDir.length)));
  return objects.some(({ before }) => before) && !objects.some(({ path, before }) => !before && path.endsWith('.pack'));
}

export interface Sides {
  blobs: Blobs;
  start: Snapshot;
  end: Snapshot;
}

/**
 * Returns tests of whether this checkout made a change to a ref or to the stash. Worktrees share those, and git does not
 * record which one changed them, so a change counts only if this checkout's HEAD or its reflog accounts for it.
 */
async function findOwnership({ blobs, start, end }: Sides, gitDir: string, before: Refs, after: Refs) {
  const otherGitDirs = [...before.otherGitDirs, ...after.otherGitDirs];
  if (!otherGitDirs.length) return { ownsRef: () => true, ownsStash: () => true };
  const logFile = `${gitDir}/logs/HEAD`;
  const log = (await readTexts(blobs, end, [logFile]))(logFile);
  const moves = parseReflog(log.slice(entryAt(start, logFile)?.size));
  const visited = moves.flatMap(({ message }) => /^checkout: moving from (\S+) to (\S+)/.exec(message)?.slice(1) ?? []);
  const ownBranches = new Set([before.ownHead, after.ownHead, ...visited.map((name) => `refs/heads/${name}`)]);
  const ownCommits = new Set(moves.filter(({ message }) => message.startsWith('commit')).map(({ id }) => id));
  const wereOthersIdle = otherGitDirs
    .flatMap((folder) => [`${folder}/HEAD`, `${folder}/logs/HEAD`])
    .every((path) => isSame(entryAt(start, path), entryAt(end, path)));
  return {
    ownsRef({ name, after: value }: RefChange) {
      if (before.otherHeads.includes(name) || after.otherHeads.includes(name)) return false;
      return ownBranches.has(name) || (isObjectId(value) ? ownCommits.has(value ?? '') : wereOthersIdle);
    },
    ownsStash({ message }: ReflogEntry, wasDropped: boolean) {
      const branch = /^(?:WIP on|On) (\S+):/.exec(message)?.[1];
      return ownBranches.has(`refs/heads/${branch}`) || (wasDropped && wereOthersIdle);
    },
  };
}

async function compareRefs(sides: Sides, { commonDir, gitDir }: RepositoryChange) {
  const [before, after] = await Promise.all([
    readRefs(sides.blobs, sides.start, commonDir, gitDir),
    readRefs(sides.blobs, sides.end, commonDir, gitDir),
  ]);
  const { ownsRef, ownsStash } = await findOwnership(sides, gitDir, before, after);
  const refs: RefChange[] = [];
  const sharedRefs: string[] = [];
  for (const name of new Set([...before.values.keys(), ...after.values.keys()])) {
    const change = { name, before: before.values.get(name), after: after.values.get(name) };
    if (change.before === change.after || name === STASH) continue;
    if (isRecordRef(name) && (!change.before || isObjectId(change.after))) continue;
    if (ownsRef(change)) refs.push(change);
    else if (!isRecordRef(name) && ![...before.otherHeads, ...after.otherHeads].includes(name)) sharedRefs.push(name);
  }

  const onlyIn = (one: Refs, other: Refs) =>
    one.stash.filter(({ line }) => !other.stash.some((each) => each.line === line));
  const added = onlyIn(after, before).flatMap((entry) => (ownsStash(entry, false) ? entry.line : []));
  const dropped = onlyIn(before, after).flatMap((entry) => (ownsStash(entry, true) ? entry.line : []));
  const detachedHead = isObjectId(after.ownHead) && after.ownHead !== before.ownHead ? after.ownHead : undefined;
  const needsTips = detachedHead || refs.some((change) => !change.before);
  return {
    refs,
    sharedRefs,
    detachedHead,
    earlierTips: needsTips ? [...new Set([before.ownHead, ...before.values.values()])].filter(isObjectId) : [],
    stash: added.length || dropped.length ? { before: before.stash, added, dropped } : undefined,
  };
}

/** Whether two index files stage different things. */
export async function isRestaged(blobs: Blobs, { before, after }: Omit<Change, 'path'>) {
  if (isSame(before, after)) return false;
  const [older, newer] = (await readIndexes(blobs, [before, after])) ?? [];
  return !older || !newer || restagedPaths(older, newer).length > 0;
}

/** Sorts a turn's changes into those of each repository, and those of other files. */
export async function sortChanges(sides: Sides, location: Location, changes: Change[]) {
  const [atStart, atEnd] = [repositoriesIn(sides.start, location), repositoriesIn(sides.end, location)];
  // Longest first, so that a submodule's files in `.git/modules` go to the submodule.
  const folders = [...new Set([...atStart, ...atEnd])].sort((a, b) => b.length - a.length);
  const candidates = folders.map((commonDir): RepositoryChange => {
    const gitDir = commonDir === location.git?.commonDir ? location.git.gitDir : commonDir;
    const kindIfKnown = atEnd.includes(commonDir) ? 'changed' : 'deleted';
    const kind = atStart.includes(commonDir) ? kindIfKnown : 'made';
    return { ...unchangedRepository(commonDir, gitDir), kind };
  });
  const files: Change[] = [];
  for (const change of changes)
    (candidates.find(({ commonDir }) => isWithin(commonDir, change.path))?.files ?? files).push(change);

  const repositories = candidates.filter((repository) => repository.files.length);
  for (const repository of repositories.filter(({ kind }) => kind === 'changed')) {
    const index = repository.files.find(({ path }) => path === `${repository.gitDir}/index`);
    repository.isRestaged = await isRestaged(sides.blobs, index ?? {});
    if (repository.files.some(({ path }) => /refs(\/|$)|\/HEAD$/.test(path.slice(repository.commonDir.length))))
      Object.assign(repository, await compareRefs(sides, repository));
  }
  return { files, repositories };
}
