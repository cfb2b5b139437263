// Decides which paths outside the workspace are private, and which folders there a grant may open for reading.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';
import { isCredential, isSettingsPath, pathRegexForNames, relativeIfInside, resolveSymlinks } from './paths.ts';

/** Makes a test of whether a path starts with one of the space-separated names. */
function startsWithAny(lists: string[]) {
  const regex = pathRegexForNames(lists.join(' ').split(' '));
  return (path: string) => regex.exec(path)?.index === 0;
}

const isPackageFolderInHome = startsWithAny(knownPaths.packageFoldersInHome);
const isSystemSecret = startsWithAny(knownPaths.systemSecrets);
const isSystemFolder = startsWithAny(knownPaths.systemFolders);
/** Tools keep their logins in the home folder's hidden entries, and in `Library` on macOS, under any file name. */
const SETTINGS_IN_HOME = /^(?:\.|library(?:\/|$))/i;
/** Captures the part of a path that follows a user's home folder. */
const IN_ANY_HOME = /^\/(?:root|(?:home|users)\/[^/]+)\/(.*)/is;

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
    const pathInHome = pathWithin(this.userHome, path) ?? IN_ANY_HOME.exec(path)?.[1] ?? '';
    return (
      isCredential(path) ||
      isSystemSecret(path) ||
      pathWithin(this.carakaHome, path) !== undefined ||
      (SETTINGS_IN_HOME.test(pathInHome) && !isPackageFolderInHome(pathInHome))
    );
  }

  /** Whether a grant may cover the whole folder. It may not if private paths are to be expected inside. */
  isGrantable(folder: string) {
    const holdsAHome = [this.userHome, this.carakaHome].some((home) => pathWithin(folder, home) !== undefined);
    const isOtherUsersHome = IN_ANY_HOME.exec(folder + sep)?.[1] === '';
    return (
      !holdsAHome && !isOtherUsersHome && !isSystemFolder(folder) && !isSettingsPath(folder) && !this.isPrivate(folder)
    );
  }
}
