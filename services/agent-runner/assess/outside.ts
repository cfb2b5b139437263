// Decides which paths outside the workspace are private, and which folders there a grant may open for reading.
import { homedir } from 'node:os';
import { dirname, sep } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';
import { isCredential, isSettingsPath, pathRegexForNames, relativeIfInside, resolveSymlinks } from './paths.ts';

/** A regex for relative paths that start with one of the space-separated names. */
const startingWith = (lists: string[]) =>
  new RegExp(pathRegexForNames(lists.join(' ').split(' ')).source.replace(/^\(\?:.*?\)/, '^'), 'i');

const PACKAGE_FOLDER_IN_HOME = startingWith(knownPaths.packageFoldersInHome);
const SYSTEM_SECRET = startingWith(knownPaths.systemSecrets);
const SYSTEM_FOLDER = startingWith(knownPaths.systemFolders);
/** Tools keep their logins in the home folder's hidden entries, and in `Library` on macOS, under any file name. */
const SETTINGS_IN_HOME = /^(?:\.|library(?:\/|$))/i;

const realPathOf = (path: string) => resolveSymlinks(process.cwd(), path) ?? path;
/** Like `relativeIfInside`, but it ignores case, as some file systems do. */
const pathWithin = (folder: string, path: string) => relativeIfInside(folder.toLowerCase(), path.toLowerCase());

/** All paths given to its methods must be real paths outside the workspace. */
export class Outside {
  private readonly userHome = realPathOf(homedir());
  private readonly carakaHome: string;

  constructor(carakaHome: string) {
    this.carakaHome = realPathOf(carakaHome);
  }

  /** Whether the path may hold credentials, so that even listing it is dangerous. */
  isPrivate(path: string) {
    const pathInHome = pathWithin(this.userHome, path) ?? '';
    return (
      isCredential(path) ||
      SYSTEM_SECRET.test(path.slice(sep.length)) ||
      pathWithin(this.carakaHome, path) !== undefined ||
      (SETTINGS_IN_HOME.test(pathInHome) && !PACKAGE_FOLDER_IN_HOME.test(pathInHome))
    );
  }

  /** Whether a grant may cover the whole folder. It may not if private paths are to be expected inside. */
  isGrantable(folder: string) {
    const holdsAHome = [this.userHome, this.carakaHome].some((home) => pathWithin(folder, home) !== undefined);
    const isOtherUsersHome = /^\/(?:home|Users)$/i.test(dirname(folder));
    const isSystemFolder = SYSTEM_FOLDER.test(folder.slice(sep.length));
    return !holdsAHome && !isOtherUsersHome && !isSystemFolder && !isSettingsPath(folder) && !this.isPrivate(folder);
  }
}
