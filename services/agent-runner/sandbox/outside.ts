// What a confined command can read outside its checkout: the system, but of the user's own files only toolchains and
// granted folders.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import { findHome } from '../../../shared/base/home.ts';
import { searchPath } from '../../../shared/presets/presets.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { relativeIfInside } from '../assess/paths.ts';
import { pathsIn } from './lists.ts';
import { readIfFile } from './repository.ts';

/** Matches what could be a credential in a package manager's or git's settings. */
const CREDENTIAL_SETTING = /_auth|auth(?:token|ident|orization)|token\s*[=:]|password|https?:\/\/[^\s/]*@/i;

export const holdsCredential = (file: string) => CREDENTIAL_SETTING.test(readIfFile(file));

export const isWithin = (folders: string[], path: string) =>
  folders.some((folder) => relativeIfInside(folder, path) !== undefined);

/** The real paths of those that exist. */
export const realPaths = (paths: (string | undefined)[]) => [
  ...new Set(paths.flatMap((path) => (path && existsSync(path) ? realpathSync(path) : []))),
];

/** Whether the path exists, and leads through no symlink. */
export const isRealPath = (path: string) => realPaths([path])[0] === path;

/** The folders on PATH. A folder named `bin` brings the `lib` beside it, which holds the code of its programs. */
const programFolders = () =>
  searchPath()
    .split(delimiter)
    .flatMap((folder) => (basename(folder) === 'bin' ? [folder, join(dirname(folder), 'lib')] : folder));

/**
 * Replaces a folder that holds a writable one with its other entries, but for the hidden ones. A read-only mount of the
 * whole folder would cover the writable one.
 */
function entriesAround(path: string, writable: string[], hidden: string[]): string[] {
  if (!writable.some((folder) => relativeIfInside(path, folder))) return [path];
  return readdirSync(path)
    .map((name) => join(path, name))
    .flatMap((entry) => (hidden.includes(entry) ? [] : entriesAround(entry, writable, hidden)));
}

interface OwnFolders {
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
  { root, writable, readable, granted, agentFolder }: OwnFolders,
) {
  // A workspace that is another folder of the same repository stays visible, or git would see its files as deleted.
  const otherWorkspaces = realPaths(config.workspaces.map(({ path }) => path)).filter(
    (path) => path !== root && (!isWithin([root], path) || existsSync(join(path, '.git'))),
  );
  const carakaHomes = realPaths([home.root, findHome('').root]);
  const hidden = [...realPaths([...pathsIn('hiddenFolders'), agentFolder]), ...carakaHomes, ...otherWorkspaces];
  const tools = realPaths([
    ...pathsIn('toolchains'),
    // A command could replace a folder of the checkout with a link to any other.
    ...programFolders().filter((folder) => !isWithin(writable, folder)),
    ...pathsIn('packageSettings').filter((file) => !holdsCredential(file)),
  ]).filter((path) => {
    const isInProject = isWithin([...carakaHomes, ...otherWorkspaces], path) && !isWithin([path], process.execPath);
    return isWithin(hidden, path) && !hidden.includes(path) && !isInProject && !isWithin([path], homedir());
  });
  const grantedFolders = granted.filter((folder) => !isWithin([...carakaHomes, ...writable], folder));
  const readablePaths = [...writable, ...tools, ...realPaths(readable), ...grantedFolders];
  return { hidden, readable: [...new Set(readablePaths.flatMap((path) => entriesAround(path, writable, hidden)))] };
}
