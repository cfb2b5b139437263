// Reads what the sandbox needs from git: a repository's folders, its hook and config files, and its settings.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expandTilde } from '../../../shared/base/home.ts';
import { isFolder } from '../../../shared/config/load.ts';
import { isFile, projectFolders } from '../../../shared/presets/overrides.ts';
import { userGitFiles } from '../assess/excludes.ts';
import { mayListSubmodule, type Repository } from '../assess/repository.ts';
import { GIT_TIMEOUT_MS, MAX_OUTPUT_BYTES } from '../git/git.ts';
import type { Checkout } from '../workspaces/find.ts';
import { sandboxList } from './lists.ts';

const MAX_HASHED_BYTES = 2 ** 24;
const LIST_INDEX_ARGS = ['-c', 'core.fsmonitor=', '--literal-pathspecs', 'ls-files', '--stage', '-z', '--'];

export interface GitSetting {
  key: string;
  value: string;
}

export const readIfFile = (path: string) => (isFile(path) ? readFileSync(path, 'utf8') : '');

/** The repository whose `.git` file or folder is in `root`. */
export function repositoryAt(root: string): Repository {
  const dotGit = join(root, '.git');
  if (!isFile(dotGit)) return { root, gitDir: dotGit, commonDir: dotGit };
  const gitDir = resolve(root, readIfFile(dotGit).replace('gitdir:', '').trim());
  return { root, gitDir, commonDir: resolve(gitDir, readIfFile(join(gitDir, 'commondir')).trim()) };
}

/**
 * Whether the git folder that a worktree's or submodule's `.git` file names also links back to that checkout. Commands
 * may write to the git folder, so a forged `.git` file must not be able to name just any folder.
 */
function gitFolderLinksBack({ root, gitDir, commonDir }: Repository) {
  if (gitDir === commonDir) {
    const [, worktree] = /^\s*worktree\s*=\s*(.+)$/m.exec(readIfFile(join(gitDir, 'config'))) ?? [];
    return worktree !== undefined && resolve(gitDir, worktree) === root;
  }
  const dotGit = resolve(gitDir, readIfFile(join(gitDir, 'gitdir')).trim());
  return dirname(gitDir) === join(commonDir, 'worktrees') && dotGit === join(root, '.git');
}

/**
 * The git repository that contains the checkout. A repository that contains the user's whole home folder is ignored.
 */
export function repositoryOf({ path, fork }: Checkout): Repository | undefined {
  if (fork) return { root: fork.top, gitDir: dirname(fork.index), commonDir: fork.gitDir };
  const repository = repositoryAt(projectFolders(realpathSync(path)).at(-1) ?? path);
  const { root, gitDir } = repository;
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  return realpathSync(gitDir) === join(root, '.git') || gitFolderLinksBack(repository) ? repository : undefined;
}

/** Runs a read-only git command and returns its NUL-separated output fields, or [] if git is missing or fails. */
async function listWithGit(cwd: string, args: string[]) {
  // Forbid fetching. While listing an index, git may fetch a missing object, and so run a program that the repository's
  // config names.
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'none' };
  const options = { cwd, env, timeout: GIT_TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
  const { stdout } = await promisify(execFile)('git', args, options).catch(() => ({ stdout: '' }));
  return stdout.split('\0').slice(0, -1);
}

/** Every setting that git has in this folder, lowest precedence first, with the file that it is from. */
export async function gitSettingsIn(folder: string) {
  const fields = await listWithGit(folder, ['config', '--list', '--show-origin', '-z']);
  return fields.flatMap((field, index) => {
    if (index % 2 === 0) return [];
    const [, key = field, value = 'true'] = /^(.*?)\n(.*)$/s.exec(field) ?? [];
    return { key, value, file: resolve(folder, (fields[index - 1] ?? '').replace(/^file:/, '')) };
  });
}

/** The path that a setting such as `core.hookspath` names. */
export function pathInSetting(settings: GitSetting[], key: string, root: string) {
  const value = settings.findLast((setting) => setting.key === key)?.value;
  return value ? resolve(root, expandTilde(value)) : undefined;
}

/** The user's own global ignore rules. */
export function globalIgnores(settings: GitSetting[], root: string) {
  return readIfFile(pathInSetting(settings, 'core.excludesfile', root) ?? userGitFiles().excludes);
}

const symlinksInFolder = (folder: string) =>
  isFolder(folder)
    ? readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
        entry.isSymbolicLink() ? join(folder, entry.name) : [],
      )
    : [];

/** The paths, present or not, from which git takes this repository's settings and hooks. */
export async function pathsThatGitObeys({ root, gitDir, commonDir }: Repository) {
  const settings = await gitSettingsIn(root);
  const hooksFolder = pathInSetting(settings, 'core.hookspath', root) ?? join(commonDir, 'hooks');
  const includedFiles = settings
    .filter(({ key }) => /^include(if\..*)?\.path$/s.test(key))
    .map(({ value, file }) => resolve(dirname(file), expandTilde(value)));
  const worktreeFiles = ['commondir', 'gitdir', 'config.worktree'].map((name) => join(gitDir, name));
  return [
    ...sandboxList('protectedInGitFolder').map((name) => join(commonDir, name)),
    ...(gitDir === join(root, '.git') ? [] : [join(root, '.git')]),
    ...(gitDir === commonDir ? [] : worktreeFiles),
    ...includedFiles,
    hooksFolder,
    // A hook is often a link to a script in the workspace.
    ...symlinksInFolder(hooksFolder)
      .filter(existsSync)
      .map((link) => realpathSync(link)),
  ];
}

/** Whether the git index may list a submodule. Reading the index file is much quicker than running git. */
async function mayHaveGitlinks({ gitDir }: Repository) {
  const isSplitIndex = (await readdir(gitDir).catch(() => [])).some((name) => name.startsWith('sharedindex.'));
  return isSplitIndex || readFile(join(gitDir, 'index')).then(mayListSubmodule, () => false);
}

/** The paths of a repository's gitlinks: the index entries for submodules and other nested repositories. */
export async function gitlinksOf(repository: Repository) {
  const { root } = repository;
  const entries = (await mayHaveGitlinks(repository)) ? await listWithGit(root, LIST_INDEX_ARGS) : [];
  return entries.flatMap((entry) => (entry.startsWith('160000 ') ? join(root, entry.replace(/^.*?\t/, '')) : []));
}

/** The files among `paths` whose exact content is in git's index. Hiding them is pointless: `git show` prints them. */
export async function committedFilesAmong({ root }: Repository, paths: string[]) {
  if (!paths.length) return [];
  const entries = await listWithGit(root, [...LIST_INDEX_ARGS, ...paths.map((path) => relative(root, path))]);
  return entries.flatMap((entry) => {
    const [, blobId = '', name = ''] = /^\d+ (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const path = join(root, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_HASHED_BYTES) return [];
    const hash = createHash(blobId.length === 40 ? 'sha1' : 'sha256').update(`blob ${stats.size}\0`);
    return hash.update(readFileSync(path)).digest('hex') === blobId ? path : [];
  });
}
