// Finds the repository around a path, the files that it tracks, and any setting that makes git run another program.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { configuredHookFolders } from './excludes.ts';
import { throwDanger } from './findings.ts';
import { gitProgramTriggers, safeGitSettings } from './knowledge/git.ts';

const MAX_LISTING_BYTES = 64 * 2 ** 20;
/** The file mode of a submodule (octal 160000), as git's index stores it. */
const SUBMODULE_MODE = Buffer.from('0000e000', 'hex');
const STEPS_PER_TRACKED_LOOKUP = 100;
const STEPS_PER_CONFIG_FILE = 50;
const INDEX_VERSION_OFFSET = 7;

export interface Repository {
  root: string;
  /** The folder that holds this worktree's index. */
  gitDir: string;
  /** The folder that holds the config and the hooks, which all worktrees share. */
  commonDir: string;
}

/** Runs a git command that only lists names. It blocks the whole runner, so each assessment has a short time limit. */
export function runGit(checker: AccessChecker, cwd: string, args: string[], part: string) {
  const { PATH, HOME, XDG_CONFIG_HOME } = process.env;
  const startedAtMs = performance.now();
  const gitResult = spawnSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', ...args],
    {
      cwd,
      env: { PATH, HOME, XDG_CONFIG_HOME, LC_ALL: 'C' },
      encoding: 'utf8',
      timeout: Math.max(1, Math.ceil(checker.gitTimeLeftMs)),
      killSignal: 'SIGKILL',
      maxBuffer: MAX_LISTING_BYTES,
    },
  );
  checker.gitTimeLeftMs -= performance.now() - startedAtMs;
  if (gitResult.error) throwDanger('tooLarge', part);
  return gitResult;
}

/** The repository whose root is exactly this folder, if there is one. */
export function repositoryRootedAt(checker: AccessChecker, folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  const stats = checker.kindOnDisk(dotGit) ? statSync(dotGit, { throwIfNoEntry: false }) : undefined;
  if (!stats) return undefined;
  const gitDir = stats.isDirectory() ? dotGit : resolve(folder, checker.readText(dotGit).replace('gitdir:', '').trim());
  return { root: folder, gitDir, commonDir: resolve(gitDir, checker.readText(join(gitDir, 'commondir')).trim()) };
}

export function enclosingRepository(checker: AccessChecker, folder: string): Repository | undefined {
  const parent = dirname(folder);
  return repositoryRootedAt(checker, folder) ?? (parent === folder ? undefined : enclosingRepository(checker, parent));
}

/** The repository that git would use in this folder. Throws a `Danger` if that cannot be told for sure. */
export function repositoryUsedByGit(checker: AccessChecker, folder: string): Repository | undefined {
  const dotGit = join(folder, '.git');
  if (checker.kindOnDisk(dotGit) === 'link') throwDanger('settingsFile', checker.relativePath(dotGit));
  const repository = repositoryRootedAt(checker, folder);
  if (repository) return repository;
  // A file named HEAD could make git treat this folder as a bare repository, with a config that was never checked.
  const headFile = join(folder, 'HEAD');
  if (
    checker.kindOnDisk(headFile) === 'file' ||
    checker.kindOnDisk(headFile) === 'link' ||
    checker.kindWritten(headFile)
  )
    throwDanger('settingsFile', checker.relativePath(headFile));
  return dirname(folder) === folder ? undefined : repositoryUsedByGit(checker, dirname(folder));
}

/** The contents of git's index files. A split index has more than one. */
function readIndexFiles(checker: AccessChecker, { gitDir }: Repository) {
  const indexFileNames = existsSync(gitDir)
    ? readdirSync(gitDir).filter((name) => /^(index$|sharedindex\.)/.test(name))
    : [];
  return indexFileNames.map((name) => checker.readBytes(join(gitDir, name), MAX_LISTING_BYTES));
}

/** Whether git tracks the file at a real path, or any file in the folder there. */
export function isTracked(checker: AccessChecker, path: string) {
  const repository = enclosingRepository(checker, path);
  if (!repository) return false;
  const { root } = repository;
  if (root === path) return true;
  const name = relative(root, path).replaceAll(sep, '/');
  const nameTerminator = checker.kindOnDisk(path) === 'folder' ? '/' : '\0';
  checker.countSteps(STEPS_PER_TRACKED_LOOKUP, checker.relativePath(path));
  let trackedPaths = checker.trackedFiles.get(root);
  if (trackedPaths === undefined) {
    // Avoid running git if a byte search shows that its index file lacks the path. Index version 4 compresses paths, so
    // it cannot be searched this way.
    const mayListPath = (index: Buffer) => index[INDEX_VERSION_OFFSET] === 4 || index.includes(name + nameTerminator);
    if (!readIndexFiles(checker, repository).some(mayListPath)) return false;
    const { stdout, status } = runGit(checker, root, ['ls-files', '-z'], checker.relativePath(path));
    if (status !== 0) throwDanger('uncheckable', checker.relativePath(path));
    trackedPaths = `\0${stdout}`;
    checker.trackedFiles.set(root, trackedPaths);
  }
  return trackedPaths.includes(`\0${name}${nameTerminator}`);
}

/** Whether git's index file may list a submodule, judged by searching its bytes for a submodule's file mode. */
export function mayListSubmodule(index: Buffer) {
  // Search for the mode's last two bytes first. Its first two are zeros, which are very common in an index file.
  const lastModeBytes = SUBMODULE_MODE.subarray(2);
  for (let offset = index.indexOf(lastModeBytes, 2); offset >= 0; offset = index.indexOf(lastModeBytes, offset + 1))
    if (index.subarray(offset - 2, offset + 2).equals(SUBMODULE_MODE)) return true;
  return false;
}

/** The checked-out submodules, which git commands also enter. Git is run only if the index seems to list one. */
function submodulesOf(checker: AccessChecker, repository: Repository) {
  const { root } = repository;
  if (!readIndexFiles(checker, repository).some(mayListSubmodule)) return [];
  const { stdout } = runGit(checker, root, ['ls-files', '-z', '--stage'], 'git');
  return [...stdout.matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g)].flatMap(([, name = '']) => {
    // Refuse a submodule whose name is not valid UTF-8, since its folder cannot be found to check its config.
    if (name.includes('\ufffd')) throwDanger('settingsFile', name);
    if (!checker.kindOnDisk(join(root, name, '.git'))) return [];
    return repositoryUsedByGit(checker, join(root, name)) ?? [];
  });
}

/** The settings in a repository's own config. `name` is `section.key`, or the whole line if that cannot be parsed. */
export function settingsOf(checker: AccessChecker, { commonDir }: Repository) {
  checker.countSteps(STEPS_PER_CONFIG_FILE, 'git');
  const settings: { name: string; subsection?: string; value: string }[] = [];
  let section = '';
  let subsection: string | undefined;
  for (const line of checker.readText(join(commonDir, 'config')).match(/^[ \t]*[^\s#;].*/gm) ?? []) {
    const header = /^\s*\[([\w-]+)(?: "([^"\\]*)")?\]\s*$/.exec(line);
    const [, key, value = ''] = /^\s*([\w-]+)\s*(?:=\s*(.*[^\\])?)?$/.exec(line) ?? [];
    if (header) [, section = '', subsection] = header;
    else settings.push({ name: key ? `${section}.${key}`.toLowerCase() : line, subsection, value: value.trim() });
  }
  return settings;
}

/**
 * The first setting or hook, in this repository or a submodule, that could make a git command of this kind run a
 * program.
 */
export function findRiskySetting(
  checker: AccessChecker,
  repository: Repository,
  kind: keyof typeof gitProgramTriggers,
): string | undefined {
  const { root, commonDir } = repository;
  const hookFolders = [join(commonDir, 'hooks')];
  // Include hook folders from the user's git config, since a relative `core.hooksPath` there points into this
  // repository.
  if (kind !== 'read') hookFolders.push(...configuredHookFolders(repository));
  for (const { name, value } of settingsOf(checker, repository)) {
    if (name === 'core.worktree' && resolve(commonDir, value) === root) continue;
    if (!safeGitSettings.test(name) || gitProgramTriggers[kind].settings?.test(`${name}=${value}`)) return name;
    if (name === 'core.hookspath') hookFolders.push(resolve(root, value));
  }
  // A command such as `git checkout` could itself create a hook, if the hooks folder is in the working tree.
  const isInWorkingTree = (folder: string) => folder.startsWith(root + sep) && !folder.startsWith(commonDir + sep);
  if (kind === 'change' && hookFolders.some(isInWorkingTree)) return 'core.hookspath';
  const hook = gitProgramTriggers[kind].hooks.find((name) =>
    hookFolders.some((folder) => existsSync(join(folder, name))),
  );
  if (hook) return hook;
  for (const submodule of submodulesOf(checker, repository)) {
    const submoduleSetting = findRiskySetting(checker, submodule, kind);
    if (submoduleSetting) return submoduleSetting;
  }
}
