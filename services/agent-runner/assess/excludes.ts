// Reads the ignore rules that are not in a repository's working tree: `.git/info/exclude` and the global excludes file.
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

function userGitFiles() {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  return { configs: [join(folder, 'config'), join(homedir(), '.gitconfig')], excludes: join(folder, 'ignore') };
}

/**
 * Returns the contents of every exclude file that git might apply, highest precedence first. To avoid running git, the
 * configs are parsed here. Every `include` and `excludesFile` is followed, even one that git would skip.
 */
export function gitExcludeTexts({ root, commonDir }: Repository) {
  const userFiles = userGitFiles();
  const configs = new Set(['/etc/gitconfig', ...userFiles.configs, join(commonDir, 'config')]);
  const excludeFiles = [userFiles.excludes];
  let ignoreCase = false;
  for (const config of configs) {
    const text = readOrEmpty(config);
    ignoreCase ||= /^[ \t]*ignorecase[ \t]*=[ \t]*true/im.test(text);
    excludeFiles.push(...pathsInConfig('excludesfile', text).map((path) => resolve(root, path)));
    if (configs.size < MAX_CONFIG_FILES)
      for (const path of pathsInConfig('path', text)) configs.add(resolve(dirname(config), path));
  }
  return { ignoreCase, texts: [join(commonDir, 'info', 'exclude'), ...excludeFiles.reverse()].map(readOrEmpty) };
}

/**
 * The texts of the exclude files that ripgrep is sure to apply. It reads only the user's own git configs, and skips a
 * submodule's `info/exclude`.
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
