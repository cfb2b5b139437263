// Decides what a sandboxed command can read outside its checkout. System files are readable. The user's own files are
// hidden, except toolchains and granted folders.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { findHome } from '../../../shared/base/home.ts';
import { searchPath } from '../../../shared/presets/presets.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { relativeIfInside } from '../assess/paths.ts';
import { sandboxPathList } from './lists.ts';
import { readIfFile } from './repository.ts';

/** Matches what could be a credential in a package manager's or git's settings. */
const CREDENTIAL_SETTING_PATTERN = /_auth|auth(?:token|ident|orization)|token\s*[=:]|password|https?:\/\/[^\s/]*@/i;

export const holdsCredential = (file: string) => CREDENTIAL_SETTING_PATTERN.test(readIfFile(file));

export const isWithin = (folders: string[], path: string) =>
  folders.some((folder) => relativeIfInside(folder, path) !== undefined);

/** Resolves the symlinks in each path, and drops duplicates and paths that do not exist. */
export const realPaths = (paths: (string | undefined)[]) => [
  ...new Set(paths.flatMap((path) => (path && existsSync(path) ? realpathSync(path) : []))),
];

/** Whether the path exists, and leads through no symlink. */
export const isRealPath = (path: string) => realPaths([path])[0] === path;

/**
 * The folders on PATH, plus the `lib` folder next to each `bin` folder, since its programs load their code from there.
 */
const programFolders = () =>
  searchPath()
    .split(delimiter)
    .flatMap((folder) => (basename(folder) === 'bin' ? [folder, join(dirname(folder), 'lib')] : folder));

/**
 * The paths to mount read-only so that `path` is readable. If `path` contains a writable folder, mounting all of it
 * would make that folder read-only too, so its entries are mounted one by one, except the hidden ones.
 */
function readOnlyMountsFor(path: string, writable: string[], hiddenPaths: string[]): string[] {
  if (!writable.some((folder) => relativeIfInside(path, folder))) return [path];
  return readdirSync(path)
    .map((name) => join(path, name))
    .flatMap((entry) => (hiddenPaths.includes(entry) ? [] : readOnlyMountsFor(entry, writable, hiddenPaths)));
}

interface CheckoutFolders {
  /** The root of the checkout's repository, or else the checkout. */
  root: string;
  writable: string[];
  /** Further folders that belong to the checkout, such as its attachments. */
  readable: (string | undefined)[];
  granted: string[];
  /** The folder of the agent's own settings and login. */
  agentFolder?: string;
}

export function outsideRules(
  { config, home }: Service,
  { root, writable, readable, granted, agentFolder }: CheckoutFolders,
) {
  // Hide other workspaces, but not those in the same repository: git would see their files as deleted.
  const otherWorkspaces = realPaths(config.workspaces.map(({ path }) => path)).filter(
    (path) => path !== root && (!isWithin([root], path) || existsSync(join(path, '.git'))),
  );
  const carakaHomes = realPaths([home.root, findHome('').root]);
  const hiddenPaths = [
    ...realPaths([...sandboxPathList('hiddenFolders'), agentFolder]),
    ...carakaHomes,
    ...otherWorkspaces,
  ];
  const toolPaths = realPaths([
    ...sandboxPathList('toolchains'),
    // Skip writable folders on PATH: a command could swap one for a symlink, and so make any folder readable.
    ...programFolders().filter((folder) => !isWithin(writable, folder)),
    ...sandboxPathList('packageSettings').filter((file) => !holdsCredential(file)),
  ]).filter((path) => {
    const isInWorkspaceOrCarakaHome =
      isWithin([...carakaHomes, ...otherWorkspaces], path) && !isWithin([path], process.execPath);
    return (
      isWithin(hiddenPaths, path) &&
      !hiddenPaths.includes(path) &&
      !isInWorkspaceOrCarakaHome &&
      !isWithin([path], homedir())
    );
  });
  const grantedFolders = granted.filter((folder) => !isWithin([...carakaHomes, ...writable], folder));
  const readablePaths = [...writable, ...toolPaths, ...realPaths(readable), ...grantedFolders];
  return {
    hidden: hiddenPaths,
    readable: [...new Set(readablePaths.flatMap((path) => readOnlyMountsFor(path, writable, hiddenPaths)))],
  };
}
