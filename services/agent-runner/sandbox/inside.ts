// What a confined command cannot do in its own checkout: read credential files, or change files that tools obey.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';
import type { Preset } from '../../../shared/presets/presets.ts';
import { mayBeCredentialFile, pathRegexForNames, resolveSymlinks } from '../assess/paths.ts';
import type { Repository } from '../assess/repository.ts';
import { namesIn } from './lists.ts';
import { holdsCredential, isWithin } from './outside.ts';
import { committedFilesAmong, pathsThatGitObeys, repositoryAt } from './repository.ts';
import { exists, STAND_IN_NAME } from './stand-ins.ts';

interface Site {
  workspace: string;
  repository?: Repository;
  writable: string[];
}

const isDotGit = (path: string) => basename(path) === '.git';
const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

/**
 * The names at the top of a workspace that are protected even while they are absent. Each costs every command a mount,
 * so other agents' files are left out. Those are set aside if a command makes them.
 */
function namesProtectedIfAbsent({ settingsFiles, acp }: Preset) {
  const agentNames = [...settingsFiles, ...(acp?.instructions?.files ?? []), ...(acp?.overriddenBy ?? [])];
  return [...namesIn('protectedIfAbsent'), ...agentNames.filter((name) => !/^[~$/]|[*#]/.test(name))];
}

/** The paths that a command may not change, present or absent. None is inside another. */
export async function protectedPaths(preset: Preset, { workspace, repository, writable }: Site, obeyed: string[]) {
  const nestedRoots = obeyed
    .filter(isDotGit)
    .map(dirname)
    .filter((root) => root !== repository?.root);
  const paths = [
    ...obeyed.filter((path) => !isDotGit(path)),
    ...namesProtectedIfAbsent(preset)
      .map((name) => join(workspace, name))
      .filter((path) => !isDotGit(path) || repository?.root !== workspace),
  ];
  for (const eachRepository of [repository ?? [], nestedRoots.map(repositoryAt)].flat())
    paths.push(...(await pathsThatGitObeys(eachRepository)));
  // A worktree shares the main checkout's git folder, but must not change that checkout's own state.
  if (repository && repository.gitDir !== repository.commonDir)
    paths.push(...['HEAD', 'index'].map((name) => join(repository.commonDir, name)).filter(existsSync));
  const realPaths = new Set(paths.flatMap((path) => resolveSymlinks('/', path) ?? []));
  const changeablePaths = [...realPaths].filter((path) => isWithin(writable, path) && !writable.includes(path));
  return changeablePaths.filter((path) => !isWithin(changeablePaths, dirname(path)));
}

/**
 * The rules that protect a path. An absent one first gets a rule for a name inside it, so that its stand-in is a folder.
 * For `.git` the names are those that agents protect by themselves, which they could not do once it is read-only.
 */
export function readOnlyRules(path: string) {
  if (exists(path) || path.includes('/.git/')) return [path];
  const innerNames = isDotGit(path) ? ['hooks', 'config'] : [STAND_IN_NAME];
  return [...innerNames.map((name) => join(path, name)), path];
}

/**
 * Sorts credential files into those to hide and those that stay readable. `patterns` hide the usual names at the top of
 * the workspace, which covers such a file even if it is made in the middle of a turn.
 */
export async function credentialRules({ workspace, repository }: Site, credentials: string[]) {
  const committedFiles = repository ? await committedFilesAmong(repository, credentials) : [];
  const gitConfig = repository ? [join(repository.commonDir, 'config')] : [];
  const isSecret = (path: string) =>
    !committedFiles.includes(path) && (!mayBeCredentialFile(relative(workspace, path)) || holdsCredential(path));
  const topFolders = readdirSync(workspace).filter((name) => isFolder(join(workspace, name)));
  return {
    files: [...credentials.filter((path) => isSecret(path) && !isFolder(path)), ...gitConfig.filter(holdsCredential)],
    // A folder may have such a name too, as a Python environment in `.env` does.
    patterns: namesIn('rootCredentials').filter(
      (name) => !topFolders.some((folder) => pathRegexForNames([name]).test(folder)),
    ),
    exceptions: knownPaths.notCredentials.join(' ').split(' '),
    committedFiles: committedFiles.filter((path) => dirname(path) === workspace),
  };
}
