// Reads the git settings that live outside a repository's working tree: `.git/info/exclude`, the global excludes file,
// and `core.hooksPath`.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import type { Repository } from './repository.ts';

const MAX_CONFIG_FILES = 32;

/** Reads a file. An unreadable file or `/dev/null` gives an empty string, because git skips those too. */
function readOrEmpty(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

/** The paths that a git config file gives for a key, in any section. */
function pathsInConfig(key: string, config: string) {
  const settingPattern = new RegExp(String.raw`(?:^|\])[ \t]*${key}[ \t]*=((?:"[^"\n]*"|[^"#;\n])+)`, 'gim');
  return [...config.matchAll(settingPattern)].map(([, value = '']) => expandTilde(value.trim().replaceAll('"', '')));
}

export function userGitFiles() {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  return { configs: [join(folder, 'config'), join(homedir(), '.gitconfig')], excludes: join(folder, 'ignore') };
}

/**
 * The contents of every config file that git might read for a repository. To avoid running git, they are parsed here.
 * Every `include` is followed, even one that git would skip.
 */
function configTexts({ commonDir }: Repository) {
  const configs = new Set(['/etc/gitconfig', ...userGitFiles().configs, join(commonDir, 'config')]);
  const texts: string[] = [];
  for (const config of configs) {
    const text = readOrEmpty(config);
    texts.push(text);
    if (configs.size < MAX_CONFIG_FILES)
      for (const path of pathsInConfig('path', text)) configs.add(resolve(dirname(config), path));
  }
  return texts;
}

const configuredPaths = (key: string, configs: string[], root: string) =>
  configs.flatMap((text) => pathsInConfig(key, text)).map((path) => resolve(root, path));

/** Every folder that a config names as `core.hooksPath`. */
export const configuredHookFolders = (repository: Repository) =>
  configuredPaths('hookspath', configTexts(repository), repository.root);

/** Returns the contents of every exclude file that git might apply, highest precedence first. */
export function gitExcludeTexts(repository: Repository) {
  const { root, commonDir } = repository;
  const configs = configTexts(repository);
  const ignoreCase = configs.some((text) => /^[ \t]*ignorecase[ \t]*=[ \t]*true/im.test(text));
  const excludeFiles = [userGitFiles().excludes, ...configuredPaths('excludesfile', configs, root)];
  return { ignoreCase, texts: [join(commonDir, 'info', 'exclude'), ...excludeFiles.reverse()].map(readOrEmpty) };
}

/**
 * The texts of the exclude files that ripgrep is sure to apply. Ripgrep reads only the user's own git configs, and
 * skips a submodule's `info/exclude`.
 */
export function ripgrepExcludeTexts({ root, gitDir, commonDir }: Repository) {
  const userFiles = userGitFiles();
  const configuredExcludeFiles = userFiles.configs.flatMap((config) =>
    pathsInConfig('excludesfile', readOrEmpty(config)).slice(0, 1),
  );
  const isSubmodule = gitDir === commonDir && gitDir !== join(root, '.git');
  const repositoryExcludeFiles = isSubmodule ? [] : [join(commonDir, 'info', 'exclude')];
  return [...repositoryExcludeFiles, resolve(root, configuredExcludeFiles.at(-1) ?? userFiles.excludes)].map(
    readOrEmpty,
  );
}
