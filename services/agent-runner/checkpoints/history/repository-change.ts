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
  /** `made`: no valid repository existed at the turn's start. `deleted`: none existed at its end. */
  kind: 'made' | 'deleted' | 'changed';
  /** The changed files and folders in `commonDir`. */
  files: Change[];
  /** The ref changes that this checkout made, as opposed to another worktree. */
  refs: RefChange[];
  /** The names of changed branches and tags that another worktree may have changed. An undo leaves them alone. */
  sharedRefs: string[];
  /**
   * The commits that all refs pointed to at the turn's start. They tell which commits are new on a new branch or a
   * detached HEAD, and are left empty otherwise.
   */
  earlierTips: string[];
  /** The commit that HEAD points to, if the turn moved HEAD and left it detached. */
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

/** Whether a ref only mirrors a remote or is Caraka's own. An undo restores such a ref only if it was destroyed. */
export const isBookkeepingRef = (name: string) => /^refs\/(remotes|prefetch|caraka)\//.test(name);

/** Whether a file in a git folder records what is checked out, or an operation in progress such as a rebase. */
export const isStateFile = (pathInGitDir: string) =>
  /^((MERGE_|CHERRY_PICK_|REVERT_|REBASE_)?HEAD$|MERGE_|BISECT_|(rebase-merge|rebase-apply|sequencer|reftable)(\/|$))/.test(
    pathInGitDir,
  );

/** Whether a repository changed in a way that a user would notice. Housekeeping, such as repacking, does not count. */
export function changesGit({ kind, refs, stash, isRestaged, files, gitDir, commonDir }: RepositoryChange) {
  if (kind !== 'changed' || isRestaged || stash || refs.some(({ name }) => !isBookkeepingRef(name))) return true;
  const pathsInGitDir = files.flatMap(({ path }) => (isWithin(gitDir, path) ? path.slice(gitDir.length + 1) : []));
  if (pathsInGitDir.some((name) => isStateFile(name) || /^(config$|hooks\/)/.test(name))) return true;
  // Deleted objects mean damage, unless a new pack appeared: then git has only repacked them.
  const objectChanges = files.filter(({ path }) => /^\/objects\/(\w\w|pack)\//.test(path.slice(commonDir.length)));
  return (
    objectChanges.some(({ before }) => before) &&
    !objectChanges.some(({ path, before }) => !before && path.endsWith('.pack'))
  );
}

export interface SnapshotPair {
  blobs: Blobs;
  start: Snapshot;
  end: Snapshot;
}

/**
 * Returns two predicates that say whether this checkout made a given ref change or stash change. Worktrees share refs
 * and the stash, and git does not record which worktree changed them, so this is inferred from HEAD and its reflog.
 */
async function buildOwnershipTests({ blobs, start, end }: SnapshotPair, gitDir: string, before: Refs, after: Refs) {
  const otherGitDirs = [...before.otherGitDirs, ...after.otherGitDirs];
  if (!otherGitDirs.length) return { ownsRef: () => true, ownsStash: () => true };
  const logFile = `${gitDir}/logs/HEAD`;
  const log = (await readTexts(blobs, end, [logFile]))(logFile);
  const headMoves = parseReflog(log.slice(entryAt(start, logFile)?.size));
  const visitedBranchNames = headMoves.flatMap(
    ({ message }) => /^checkout: moving from (\S+) to (\S+)/.exec(message)?.slice(1) ?? [],
  );
  const ownBranches = new Set([
    before.ownHead,
    after.ownHead,
    ...visitedBranchNames.map((name) => `refs/heads/${name}`),
  ]);
  const ownCommits = new Set(headMoves.filter(({ message }) => message.startsWith('commit')).map(({ id }) => id));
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

async function compareRefs(snapshotPair: SnapshotPair, { commonDir, gitDir }: RepositoryChange) {
  const [before, after] = await Promise.all([
    readRefs(snapshotPair.blobs, snapshotPair.start, commonDir, gitDir),
    readRefs(snapshotPair.blobs, snapshotPair.end, commonDir, gitDir),
  ]);
  const { ownsRef, ownsStash } = await buildOwnershipTests(snapshotPair, gitDir, before, after);
  const refs: RefChange[] = [];
  const sharedRefs: string[] = [];
  for (const name of new Set([...before.values.keys(), ...after.values.keys()])) {
    const change = { name, before: before.values.get(name), after: after.values.get(name) };
    if (change.before === change.after || name === STASH) continue;
    if (isBookkeepingRef(name) && (!change.before || isObjectId(change.after))) continue;
    if (ownsRef(change)) refs.push(change);
    else if (!isBookkeepingRef(name) && ![...before.otherHeads, ...after.otherHeads].includes(name))
      sharedRefs.push(name);
  }

  const stashEntriesOnlyIn = (one: Refs, other: Refs) =>
    one.stash.filter(({ line }) => !other.stash.some((each) => each.line === line));
  const addedStashLines = stashEntriesOnlyIn(after, before).flatMap((entry) =>
    ownsStash(entry, false) ? entry.line : [],
  );
  const droppedStashLines = stashEntriesOnlyIn(before, after).flatMap((entry) =>
    ownsStash(entry, true) ? entry.line : [],
  );
  const detachedHead = isObjectId(after.ownHead) && after.ownHead !== before.ownHead ? after.ownHead : undefined;
  const needsEarlierTips = detachedHead || refs.some((change) => !change.before);
  return {
    refs,
    sharedRefs,
    detachedHead,
    earlierTips: needsEarlierTips ? [...new Set([before.ownHead, ...before.values.values()])].filter(isObjectId) : [],
    stash:
      addedStashLines.length || droppedStashLines.length
        ? { before: before.stash, added: addedStashLines, dropped: droppedStashLines }
        : undefined,
  };
}

/** Whether two index files stage different things. */
export async function isRestaged(blobs: Blobs, { before, after }: Omit<Change, 'path'>) {
  if (isSame(before, after)) return false;
  const [olderIndex, newerIndex] = (await readIndexes(blobs, [before, after])) ?? [];
  return !olderIndex || !newerIndex || restagedPaths(olderIndex, newerIndex).length > 0;
}

/** Groups a turn's changes by the git folder that they are in. Changes outside every git folder go in `files`. */
export async function groupChangesByRepository(snapshotPair: SnapshotPair, location: Location, changes: Change[]) {
  const [foldersAtStart, foldersAtEnd] = [
    repositoriesIn(snapshotPair.start, location),
    repositoriesIn(snapshotPair.end, location),
  ];
  // Longest first, so that a submodule's files in `.git/modules` go to the submodule.
  const folders = [...new Set([...foldersAtStart, ...foldersAtEnd])].sort((a, b) => b.length - a.length);
  const allRepositories = folders.map((commonDir): RepositoryChange => {
    const gitDir = commonDir === location.git?.commonDir ? location.git.gitDir : commonDir;
    const kindIfExisted = foldersAtEnd.includes(commonDir) ? 'changed' : 'deleted';
    const kind = foldersAtStart.includes(commonDir) ? kindIfExisted : 'made';
    return { ...unchangedRepository(commonDir, gitDir), kind };
  });
  const files: Change[] = [];
  for (const change of changes)
    (allRepositories.find(({ commonDir }) => isWithin(commonDir, change.path))?.files ?? files).push(change);

  const repositories = allRepositories.filter((repository) => repository.files.length);
  for (const repository of repositories.filter(({ kind }) => kind === 'changed')) {
    const index = repository.files.find(({ path }) => path === `${repository.gitDir}/index`);
    repository.isRestaged = await isRestaged(snapshotPair.blobs, index ?? {});
    if (repository.files.some(({ path }) => /refs(\/|$)|\/HEAD$/.test(path.slice(repository.commonDir.length))))
      Object.assign(repository, await compareRefs(snapshotPair, repository));
  }
  return { files, repositories };
}
