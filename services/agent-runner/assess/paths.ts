// Where a path really leads, and which files are never shown or changed without a decision.
import { lstatSync, readlinkSync } from 'node:fs';
import { dirname, isAbsolute, join, parse, relative, sep } from 'node:path';
import known from '../../../presets/assess/paths.json';

const MOST_LINKS = 40;
const LONGEST_PATH = 4096;
const SEPARATOR = sep === '/' ? '/' : /[\\/]/;

/** A link's target, or undefined for anything else. */
type ReadLink = (path: string) => string | undefined;

const readLink: ReadLink = (path) =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined;

/**
 * Follows a path from the real folder `from` a name at a time, as the system would, so `..` after a link leaves the
 * link's target. The file need not exist. Undefined if it cannot be followed: a loop, a file used as a folder.
 */
export function follow(from: string, path: string, targetOf = readLink) {
  if (path.length > LONGEST_PATH || path.includes('\0')) return;
  const ahead: string[] = [];
  let here = from;
  const enter = (route: string) => {
    const { root } = parse(route);
    if (root) here = root;
    ahead.push(...route.slice(root.length).split(SEPARATOR).reverse());
  };
  enter(path);
  try {
    for (let links = 0, name = ahead.pop(); name !== undefined; name = ahead.pop()) {
      if (name === '..') here = dirname(here);
      else if (name && name !== '.') {
        const next = here.endsWith(sep) ? here + name : here + sep + name;
        const target = targetOf(next);
        if (target === undefined) here = next;
        else if (++links > MOST_LINKS) return;
        else enter(target);
      }
    }
    return here;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code) throw error;
  }
}

/** `path` as seen from `folder` ('' for the folder itself), or undefined if it is not in it. Follows no link. */
export function within(folder: string, path: string) {
  const route = relative(folder, path);
  return route === '..' || route.startsWith(`..${sep}`) || isAbsolute(route) ? undefined : route;
}

/**
 * Where `path` (absolute, or relative to the workspace) leads after symlinks: `real` is absolute and `relative` is
 * from the workspace. Undefined if that is outside the workspace, or cannot be told.
 */
export function resolveInside(workspace: string, path: string) {
  const root = follow(process.cwd(), workspace);
  const real = root && follow(root, path);
  const route = real ? within(root, real) : undefined;
  return root && route !== undefined ? { real: join(root, route), relative: route } : undefined;
}

/** Matches a path with any of these names in it. `*` is a wildcard. Case is ignored, as some file systems ignore it. */
export function anyOf(names: string[], end = '(?:[\\\\/]|$)') {
  const sources = names.map((name) =>
    name
      .replace(/[$()+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll('/', '[\\\\/]')
      .replaceAll('*', '[^\\\\/]{0,255}'),
  );
  return new RegExp(`(?:^|[\\\\/])(?:${sources.join('|') || '(?!)'})${end}`, 'i');
}

const anyName = (lines: string[], end?: string) => anyOf(lines.join(' ').split(' '), end);

const CREDENTIAL = anyName(known.credentials, '(?:~|\\.(?:bak|backup|old|orig))?(?:[\\\\/]|$)');
const TEMPLATE = anyName(known.notCredentials, '$');
const SOMETIMES_CREDENTIAL = anyName(known.credentialsIfFilled, '$');
const SETTINGS = anyName(known.settings);
const INSTRUCTIONS = anyName(known.instructions);
const OUTPUT = anyName(known.outputs);
const DEPENDENCY_OR_BUILD = anyName(known.dependencyAndBuildFolders);
const BUILD_FILE = anyName(known.buildFiles, '$');
const TASK_FILE = anyName(known.taskFiles);

/** Judged by name alone. Give it a path from the workspace, so that the folders above do not count. */
export const isCredential = (path: string) => CREDENTIAL.test(TEMPLATE.test(path) ? dirname(path) : path);

/** A credential file by name that, in most projects, holds only settings. */
export const isOftenHarmless = (path: string) => SOMETIMES_CREDENTIAL.test(path) && !isCredential(dirname(path));

/** The own files of git, and of agents that no preset describes. */
export const isSettings = (path: string) => SETTINGS.test(path);

/** Harmless to read, but an agent, a hook, an editor or a CI service obeys it. */
export const isInstructions = (path: string) => INSTRUCTIONS.test(path);

/** Named like what a build or a test run leaves behind. A tracked file can have such a name too. */
export const isOutput = (path: string) => OUTPUT.test(path);

/** Named like a compiler's or a cache's own file, which may lie among the sources. */
export const isBuildFile = (path: string) => BUILD_FILE.test(path);

/**
 * Named like a dependency or build folder, something in one, or a build's own file. A project may keep
 * sources under such a name, so ask this only of a path that git ignores. Give it a path from the workspace.
 */
export const isDependencyOrBuild = (path: string) => DEPENDENCY_OR_BUILD.test(path) || isBuildFile(path);

/** Decides what a task such as `test` runs. */
export const isTaskFile = (path: string) => TASK_FILE.test(path);
