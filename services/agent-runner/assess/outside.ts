// Decides which paths outside the workspace are private, and which folders there a grant may open for reading.
import { homedir } from 'node:os';
import { sep } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';
import { isCredential, isSettingsPath, pathRegexForNameLists, relativeIfInside, resolveSymlinks } from './paths.ts';

/** Returns a function that tests whether a path starts with a listed name. Each list is a space-separated string. */
function pathPrefixMatcher(lists: string[]) {
  const regex = pathRegexForNameLists(lists);
  return (path: string) => regex.exec(path)?.index === 0;
}

const isPackageFolderInHome = pathPrefixMatcher(knownPaths.packageFoldersInHome);
const isSystemSecret = pathPrefixMatcher(knownPaths.systemSecrets);
const isSystemFolder = pathPrefixMatcher(knownPaths.systemFolders);
/** Matches hidden entries of the home folder, and `Library` on macOS. Tools keep logins there under any file name. */
const SETTINGS_IN_HOME = /^(?:\.|library(?:\/|$))/i;
/** Captures the part of a path that follows a user's home folder. */
const PATH_IN_ANY_HOME = /^\/(?:root|(?:home|users)\/[^/]+)\/(.*)/is;

const realPathOf = (path: string) => resolveSymlinks(process.cwd(), path) ?? path;
/** Like `relativeIfInside`, but it ignores case, as some file systems do. */
const relativeIfInsideIgnoringCase = (folder: string, path: string) =>
  relativeIfInside(folder.toLowerCase(), path.toLowerCase());

/** The rules for reading outside the workspace. Every path passed to a method must be a real path outside it. */
export class OutsidePathRules {
  private readonly userHome = realPathOf(homedir());
  private readonly carakaHome: string;

  constructor(carakaHome: string) {
    this.carakaHome = realPathOf(carakaHome);
  }

  /** Whether the path may hold credentials, so that even listing it is dangerous. */
  isPrivate(path: string) {
    const pathInHome = relativeIfInsideIgnoringCase(this.userHome, path) ?? PATH_IN_ANY_HOME.exec(path)?.[1] ?? '';
    return (
      isCredential(path) ||
      isSystemSecret(path) ||
      relativeIfInsideIgnoringCase(this.carakaHome, path) !== undefined ||
      (SETTINGS_IN_HOME.test(pathInHome) && !isPackageFolderInHome(pathInHome))
    );
  }

  /** Whether a grant may cover the whole folder. False for one that is likely to hold private files, such as a home. */
  isGrantable(folder: string) {
    const containsHomeFolder = [this.userHome, this.carakaHome].some(
      (home) => relativeIfInsideIgnoringCase(folder, home) !== undefined,
    );
    const isOtherUsersHome = PATH_IN_ANY_HOME.exec(folder + sep)?.[1] === '';
    return (
      !containsHomeFolder &&
      !isOtherUsersHome &&
      !isSystemFolder(folder) &&
      !isSettingsPath(folder) &&
      !this.isPrivate(folder)
    );
  }
}
