// The sandbox's rules inside the checkout: credential files are hidden, and hooks and tool settings are read-only.

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import knownPaths from '../../../presets/assess/paths.json';
import { isFolder } from '../../../shared/config/load.ts';
import type { Preset } from '../../../shared/presets/presets.ts';
import { mayBeCredentialFile, pathRegexForNames, resolveSymlinks } from '../assess/paths.ts';
import type { Repository } from '../assess/repository.ts';
import { sandboxList } from './lists.ts';
import { holdsCredential, isWithin } from './outside.ts';
import { committedFilesAmong, pathsThatGitObeys, repositoryAt } from './repository.ts';
import { exists, STAND_IN_NAME } from './stand-ins.ts';

interface CheckoutLayout {
  workspace: string;
  repository?: Repository;
  writable: string[];
}

const isDotGit = (path: string) => basename(path) === '.git';

/**
 * The top-level names in a workspace that a command may not create, such as this agent's settings files. Other agents'
 * files are left out, since each name adds a mount to every command. If a command creates one, it is renamed later.
 */
function namesProtectedIfAbsent({ settingsFiles, acp }: Preset) {
  const agentFileNames = [...settingsFiles, ...(acp?.instructions?.files ?? []), ...(acp?.overriddenBy ?? [])];
  return [...sandboxList('protectedIfAbsent'), ...agentFileNames.filter((name) => !/^[~$/]|[*#]/.test(name))];
}

/** The paths that a sandboxed command may not change or create. Paths inside another protected path are left out. */
export async function protectedPaths(
  preset: Preset,
  { workspace, repository, writable }: CheckoutLayout,
  obeyedPaths: string[],
) {
  const nestedRoots = obeyedPaths
    .filter(isDotGit)
    .map(dirname)
    .filter((root) => root !== repository?.root);
  const paths = [
    ...obeyedPaths.filter((path) => !isDotGit(path)),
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
 * The paths to mark read-only in order to protect `path`. If `path` is absent, a name inside it comes first, so that
 * its stand-in is a folder and not a file. For an absent `.git` those names are `hooks` and `config`: the agent mounts
 * over both anyway, and could not create them in a read-only folder.
 */
export function readOnlyRules(path: string) {
  if (exists(path) || path.includes('/.git/')) return [path];
  const innerNames = isDotGit(path) ? ['hooks', 'config'] : [STAND_IN_NAME];
  return [...innerNames.map((name) => join(path, name)), path];
}

/**
 * Decides which credential files to hide and which stay readable. The returned `patterns` hide common names such as
 * `.env` at the top of the workspace, even if the file is created in the middle of a turn.
 */
export async function credentialRules({ workspace, repository }: CheckoutLayout, credentialPaths: string[]) {
  const committedFiles = repository ? await committedFilesAmong(repository, credentialPaths) : [];
  const gitConfig = repository ? [join(repository.commonDir, 'config')] : [];
  const isSecret = (path: string) =>
    !committedFiles.includes(path) && (!mayBeCredentialFile(relative(workspace, path)) || holdsCredential(path));
  const topFolders = readdirSync(workspace).filter((name) => isFolder(join(workspace, name)));
  return {
    files: [
      ...credentialPaths.filter((path) => isSecret(path) && !isFolder(path)),
      ...gitConfig.filter(holdsCredential),
    ],
    // Skip a pattern that matches a folder, such as a Python virtual environment named `.env`.
    patterns: sandboxList('rootCredentials').filter(
      (name) => !topFolders.some((folder) => pathRegexForNames([name]).test(folder)),
    ),
    exceptions: knownPaths.notCredentials.join(' ').split(' '),
    committedFiles: committedFiles.filter((path) => dirname(path) === workspace),
  };
}
