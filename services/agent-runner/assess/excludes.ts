// The files of ignore rules that lie outside a repository's tree: its `info/exclude`, and the user's global excludes.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { expandTilde } from '../../../shared/home.ts';
import type { Repository } from './repository.ts';

const MOST_CONFIGS = 32;

/** Git passes over a file that it cannot read, and `/dev/null` is a usual way to name none. */
function textOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

/** The paths that a config gives for a key, in any section. */
function pathsFor(key: string, config: string) {
  const lines = new RegExp(String.raw`(?:^|\])[ \t]*${key}[ \t]*=((?:"[^"\n]*"|[^"#;\n])+)`, 'gim');
  return [...config.matchAll(lines)].map(([, value = '']) => expandTilde(value.trim().replaceAll('"', '')));
}

function userFiles() {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
  return { configs: [join(folder, 'config'), join(homedir(), '.gitconfig')], excludes: join(folder, 'ignore') };
}

/**
 * The rules that git may apply, the ones that win first. Asking git would cost every read a process, so the configs
 * are read widely: every include is followed, whatever its condition, and every excludes file that is named counts.
 */
export function gitExcludes({ top, store }: Repository) {
  const user = userFiles();
  const configs = new Set(['/etc/gitconfig', ...user.configs, join(store, 'config')]);
  const files = [user.excludes];
  let ignoreCase = false;
  for (const config of configs) {
    const text = textOf(config);
    ignoreCase ||= /^[ \t]*ignorecase[ \t]*=[ \t]*true/im.test(text);
    files.push(...pathsFor('excludesfile', text).map((path) => resolve(top, path)));
    if (configs.size < MOST_CONFIGS)
      for (const path of pathsFor('path', text)) configs.add(resolve(dirname(config), path));
  }
  return { ignoreCase, texts: [join(store, 'info', 'exclude'), ...files.reverse()].map(textOf) };
}

/** The rules that ripgrep is sure to apply. It reads only the user's own configs, and no submodule's `info/exclude`. */
export function searchExcludes({ top, own, store }: Repository) {
  const user = userFiles();
  const named = user.configs.flatMap((config) => pathsFor('excludesfile', textOf(config)).slice(0, 1));
  const isSubmodule = own === store && own !== join(top, '.git');
  const local = isSubmodule ? [] : [join(store, 'info', 'exclude')];
  return [...local, resolve(top, named.at(-1) ?? user.excludes)].map(textOf);
}
