// The repository that a git command would work in, and whether its settings could make that command run a program.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { doubt } from './doubt.ts';
import { inertGitSettings } from './knowledge/git.ts';
import type { Survey } from './survey.ts';

const MOST_LISTING_BYTES = 64 * 2 ** 20;
/** The mode of a submodule's entry, as an index holds it. */
const SUBMODULE_MODE = Buffer.from('0000e000', 'hex');

interface Repository {
  top: string;
  /** The folder with its index. */
  own: string;
  /** The folder with its settings and hooks, which worktrees share. */
  store: string;
}

/** Runs a fixed command that only lists names. Every other run waits meanwhile, so a request's time for it is short. */
export function askGit(survey: Survey, cwd: string, args: string[], part: string) {
  const { PATH, HOME, XDG_CONFIG_HOME } = process.env;
  const began = performance.now();
  const result = spawnSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', ...args],
    {
      cwd,
      env: { PATH, HOME, XDG_CONFIG_HOME, LC_ALL: 'C' },
      encoding: 'utf8',
      timeout: Math.max(1, Math.ceil(survey.patienceMs)),
      killSignal: 'SIGKILL',
      maxBuffer: MOST_LISTING_BYTES,
    },
  );
  survey.patienceMs -= performance.now() - began;
  return result.error ? doubt('large', part) : result;
}

export function repositoryAt(survey: Survey, folder: string): Repository | undefined {
  const marker = join(folder, '.git');
  const kind = survey.kindOf(marker);
  if (kind === 'link') doubt('settings', survey.name(marker));
  if (kind) {
    const own = kind === 'folder' ? marker : resolve(folder, survey.textOf(marker).replace('gitdir:', '').trim());
    return { top: folder, own, store: resolve(own, survey.textOf(join(own, 'commondir')).trim()) };
  }
  // Plain files can make a bare repository, with settings of its own.
  const head = join(folder, 'HEAD');
  if (survey.kindOf(head) === 'file' || survey.kindOf(head) === 'link' || survey.madeAs(head))
    doubt('settings', survey.name(head));
  return dirname(folder) === folder ? undefined : repositoryAt(survey, dirname(folder));
}

/** Git enters whatever the index calls a submodule. Most indexes have none, and their bytes tell that without git. */
function submodulesOf(survey: Survey, { top, own }: Repository) {
  const indexes = existsSync(own) ? readdirSync(own).filter((name) => /^(index$|sharedindex\.)/.test(name)) : [];
  if (!indexes.some((name) => survey.bytesOf(join(own, name), MOST_LISTING_BYTES).includes(SUBMODULE_MODE))) return [];
  const { stdout } = askGit(survey, top, ['ls-files', '-z', '--stage'], 'git');
  return [...stdout.matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g)].flatMap(([, name = '']) => {
    // A name that is not UTF-8 cannot be looked up.
    if (name.includes('\ufffd')) doubt('settings', name);
    return (survey.kindOf(join(top, name, '.git')) && repositoryAt(survey, join(top, name))) || [];
  });
}

/** The first setting or hook, here or in a submodule, that could make a reading command run a program. */
export function activeSetting(survey: Survey, repository: Repository): string | undefined {
  const { top, store } = repository;
  survey.spend(50, 'git');
  let section = '';
  let hooks = join(store, 'hooks');
  for (const line of survey.textOf(join(store, 'config')).match(/^[ \t]*[^\s#;].*/gm) ?? []) {
    const header = /^\s*\[([\w-]+)(?: "[^"\\]*")?\]\s*$/.exec(line);
    const [, key = line, value = ''] = /^\s*([\w-]+)\s*(?:=\s*(.*[^\\])?)?$/.exec(line) ?? [];
    const setting = `${section}.${key}`.toLowerCase();
    if (header) section = header[1] ?? '';
    else if (setting === 'core.worktree' && resolve(store, value.trim()) === top) continue;
    else if (key === line || !inertGitSettings.test(setting)) return setting;
    else if (setting === 'core.hookspath') hooks = resolve(top, value.trim());
  }
  // Even `git status` refreshes the index.
  if (existsSync(join(hooks, 'post-index-change'))) return 'post-index-change';
  for (const submodule of submodulesOf(survey, repository)) {
    const found = activeSetting(survey, submodule);
    if (found) return found;
  }
}
