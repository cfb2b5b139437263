// Resolves symlinks in paths, and recognises credentials, settings and build output by name. The names are listed in
// presets/assess/paths.json.
import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';

const MAX_SYMLINK_HOPS = 40;
const MAX_PATH_LENGTH = 4096;
const SEPARATOR = sep === '/' ? '/' : /[\\/]/;

/** Returns the target of a symlink, or undefined if the path is not a symlink. */
type ReadLink = (path: string) => string | undefined;

const readLink: ReadLink = (path) =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;

/**
 * Resolves `path` from the folder `from`, which must have no symlinks in it. Like the operating system, it goes one
 * segment at a time, so `..` after a symlink leads to the parent of its target. The file need not exist. Returns
 * undefined if the path cannot be resolved, as with a symlink loop or a file used as a folder.
 */
export function resolveSymlinks(from: string, path: string, linkTargetOf = readLink) {
  if (path.length > MAX_PATH_LENGTH || path.includes('\0')) return;
  const remainingSegments: string[] = [];
  let resolvedPath = from;
  const pushSegments = (subpath: string) => {
    const { root } = parse(subpath);
    if (root) resolvedPath = root;
    remainingSegments.push(...subpath.slice(root.length).split(SEPARATOR).reverse());
  };
  pushSegments(path);
  try {
    for (let linksFollowed = 0, name = remainingSegments.pop(); name !== undefined; name = remainingSegments.pop()) {
      if (name === '..') resolvedPath = dirname(resolvedPath);
      else if (name && name !== '.') {
        const nextPath = resolvedPath.endsWith(sep) ? resolvedPath + name : resolvedPath + sep + name;
        const linkTarget = linkTargetOf(nextPath);
        if (linkTarget === undefined) resolvedPath = nextPath;
        else if (++linksFollowed > MAX_SYMLINK_HOPS) return;
        else pushSegments(linkTarget);
      }
    }
    return resolvedPath;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code) throw error;
  }
}

/** `path` relative to `folder` ('' for the folder itself), or undefined if it is outside. Symlinks are not resolved. */
export function relativeIfInside(folder: string, path: string) {
  const subpath = relative(folder, path);
  return subpath === '..' || subpath.startsWith(`..${sep}`) || isAbsolute(subpath) ? undefined : subpath;
}

/**
 * Resolves the symlinks in `path` (absolute, or relative to the workspace). `real` is absolute, and `relative` starts
 * at the workspace. Returns undefined if the result is outside the workspace, or if the path cannot be resolved.
 */
export function resolveInside(workspace: string, path: string) {
  const root = resolveSymlinks(process.cwd(), workspace);
  if (!root) return undefined;
  const realPath = resolveSymlinks(root, path);
  const subpath = realPath ? relativeIfInside(root, realPath) : undefined;
  return subpath === undefined ? undefined : { real: join(root, subpath), relative: subpath };
}

/** A regex for paths that contain one of these names. `*` is a wildcard. It ignores case, as some file systems do. */
export function pathRegexForNames(names: string[], suffixPattern = '(?:[\\\\/]|$)') {
  const namePatterns = names.map((name) =>
    name
      .replace(/[$()+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll('/', '[\\\\/]')
      .replaceAll('*', '[^\\\\/]{0,255}'),
  );
  return new RegExp(`(?:^|[\\\\/])(?:${namePatterns.join('|') || '(?!)'})${suffixPattern}`, 'i');
}

/** Like `pathRegexForNames`, for the lists in paths.json, where each string holds several space-separated names. */
export const pathRegexForNameLists = (lists: string[], suffixPattern?: string) =>
  pathRegexForNames(lists.join(' ').split(' '), suffixPattern);

const CREDENTIAL_PATH = pathRegexForNameLists(knownPaths.credentials, '(?:~|\\.(?:bak|backup|old|orig))?(?:[\\\\/]|$)');
const CREDENTIAL_TEMPLATE_PATH = pathRegexForNameLists(knownPaths.notCredentials, '$');
const SOMETIMES_CREDENTIAL_PATH = pathRegexForNameLists(knownPaths.credentialsIfFilled, '$');
const SETTINGS_PATH = pathRegexForNameLists(knownPaths.settings);
const INSTRUCTIONS_PATH = pathRegexForNameLists(knownPaths.instructions);
const BUILD_OUTPUT_PATH = pathRegexForNameLists(knownPaths.outputs);
const DEPENDENCY_OR_BUILD_PATH = pathRegexForNameLists(knownPaths.dependencyAndBuildFolders);
const COMPILED_FILE_PATH = pathRegexForNameLists(knownPaths.buildFiles, '$');
const TASK_FILE_PATH = pathRegexForNameLists(knownPaths.taskFiles);

/** Whether a path is named like a credential file. Pass it relative to the workspace, or its parents count too. */
export const isCredential = (path: string) =>
  CREDENTIAL_PATH.test(CREDENTIAL_TEMPLATE_PATH.test(path) ? dirname(path) : path);

/** Whether a path is a file such as `.npmrc`, which can hold credentials but in most projects holds only settings. */
export const mayBeCredentialFile = (path: string) =>
  SOMETIMES_CREDENTIAL_PATH.test(path) && !isCredential(dirname(path));

/** Whether a path holds the settings of a version control system (`.git`), or of an agent that has no preset. */
export const isSettingsPath = (path: string) => SETTINGS_PATH.test(path);

/** Whether an agent, a hook, an editor or a CI service acts on this file. It is safe to read, but not to change. */
export const isInstructionsPath = (path: string) => INSTRUCTIONS_PATH.test(path);

/** Whether a path is named like the output of a build or a test run. A tracked file can have such a name too. */
export const isBuildOutput = (path: string) => BUILD_OUTPUT_PATH.test(path);

/** Whether a path is named like a compiled or cached file, which may sit among the sources. */
export const isCompiledFile = (path: string) => COMPILED_FILE_PATH.test(path);

/**
 * Whether a path is in a dependency or build folder, or is a compiled file. A project may keep sources under such
 * names, so call this only for a path that git ignores. Pass it relative to the workspace.
 */
export const isDependencyOrBuild = (path: string) => DEPENDENCY_OR_BUILD_PATH.test(path) || isCompiledFile(path);

/** Whether a path is a file such as a Makefile or package.json, which defines what a task like `test` runs. */
export const isTaskFile = (path: string) => TASK_FILE_PATH.test(path);
