// Finds a checkout's git folders, and recognizes the paths inside them. It reads plain files and never runs git, which
// would obey any config that an agent wrote.
import { posix } from 'node:path';
import { encodePath } from '../../git/snapshot.ts';
import type { Target } from '../layout.ts';
import { readBytes, realPathOf, statsOf } from './disk.ts';
import { type Change, isWithin, nameOf, parentOf, type Snapshot } from './snapshot.ts';

export interface GitFolders {
  /** The root of the working tree. */
  top: string;
  /** Holds this checkout's HEAD and index. */
  gitDir: string;
  /** Holds the objects and refs, which all worktrees share. It is `gitDir` or contains it. */
  commonDir: string;
}

export interface Location {
  /** The checkout's own folder. */
  root: string;
  git?: GitFolders;
}

/**
 * Matches the files in a git folder that are named after their content, such as loose objects and packs. Git never
 * edits them, so extra ones do no harm.
 */
const OBJECT_FILE_PATTERN =
  /\/(objects\/([0-9a-f]{2}\/[0-9a-f/]{38,}|pack\/[a-z]+-[0-9a-f]+\.(pack|idx|promisor|mtimes))|sharedindex\.[0-9a-f]+)$/;

export const isGitPath = ({ root, git }: Location, path: string) =>
  isWithin(root, path) ? /\/\.git(\/|$)/.test(path.slice(root.length)) : git !== undefined;

export const isObjectFile = (location: Location, path: string) =>
  OBJECT_FILE_PATTERN.test(path) && isGitPath(location, path);
export const isObjectFolder = (location: Location, path: string) =>
  path.includes('/objects/') && isGitPath(location, path);

/** The changes in which a git object was deleted or overwritten. */
export const lostObjectsAmong = (location: Location, changes: Change[]) =>
  changes.filter(({ path, before }) => before?.kind === 'file' && isObjectFile(location, path));

/** The folders that a checkpoint of this location covers. */
export const rootsOf = ({ root, git }: Location) =>
  git && !isWithin(root, git.commonDir) ? [root, git.commonDir] : [root];

/** The folders in a snapshot that git would take for a repository: the checkout's, submodules and nested ones. */
export const repositoriesIn = (snapshot: Snapshot, location: Location) =>
  [...snapshot.keys()].filter(
    (folder) =>
      ['HEAD', 'objects', 'refs'].every((name) => snapshot.get(folder)?.entries.has(name)) &&
      isGitPath(location, folder),
  );

/** Reads a file that holds a path, such as a worktree's `.git` file, and resolves that path. Empty on failure. */
export function pathNamedIn(file: string) {
  const pathInFile = readBytes(file).replace(/^gitdir: |\r?\n$/g, '');
  return (pathInFile && !pathInFile.includes('\0') && realPathOf(posix.resolve(parentOf(file), pathInFile))) || '';
}

/**
 * Finds the git folders of the working tree at `top`. An agent can rewrite a `.git` file, so the folder that the file
 * points to is trusted only if that folder points back to `top`.
 */
function gitFoldersAt(top: string): GitFolders | undefined {
  const dotGit = `${top}/.git`;
  if (statsOf(dotGit)?.isDirectory()) return { top, gitDir: dotGit, commonDir: dotGit };
  const gitDir = pathNamedIn(dotGit);
  if (!gitDir) return undefined;
  if (nameOf(parentOf(gitDir)) === 'worktrees' && pathNamedIn(`${gitDir}/gitdir`) === dotGit)
    return isWithin(top, gitDir) ? undefined : { top, gitDir, commonDir: parentOf(parentOf(gitDir)) };
  const [, submoduleTop] = /^\s*worktree = (.+)$/m.exec(readBytes(`${gitDir}/config`)) ?? [];
  if (submoduleTop && posix.resolve(gitDir, submoduleTop) === top) return { top, gitDir, commonDir: gitDir };
}

export function locate({ path, fork }: Target): Location {
  if (fork) {
    const commonDir = realPathOf(encodePath(fork.gitDir)) ?? encodePath(fork.gitDir);
    const gitDir = `${commonDir}/worktrees/${encodePath(fork.key)}`;
    return { root: encodePath(path), git: { top: encodePath(fork.top), gitDir, commonDir } };
  }
  const root = realPathOf(encodePath(path)) ?? encodePath(path);
  let top = root;
  while (top && !statsOf(`${top}/.git`)) top = parentOf(top);
  return { root, git: top ? gitFoldersAt(top) : undefined };
}
