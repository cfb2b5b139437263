// The repository that a git command would work in, and whether its settings could make that command run a program.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { doubt } from './doubt.ts';
import { inertGitSettings } from './knowledge/git.ts';
import type { Survey } from './survey.ts';

const MOST_LISTING_BYTES = 64 * 2 ** 20;
/** The mode of a submodule's entry, as an index holds it. */
const SUBMODULE_MODE = Buffer.from('0000e000', 'hex');
const STEPS_FOR_A_LOOKUP = 100;
const INDEX_VERSION_AT = 7;

export interface Repository {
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

/** The repository whose top is this very folder. */
export function repositoryIn(survey: Survey, folder: string): Repository | undefined {
  const marker = join(folder, '.git');
  const stats = survey.kindOf(marker) && statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const own = stats.isDirectory() ? marker : resolve(folder, survey.textOf(marker).replace('gitdir:', '').trim());
  return { top: folder, own, store: resolve(own, survey.textOf(join(own, 'commondir')).trim()) };
}

export function repositoryAround(survey: Survey, folder: string): Repository | undefined {
  const parent = dirname(folder);
  return repositoryIn(survey, folder) ?? (parent === folder ? undefined : repositoryAround(survey, parent));
}

/** The repository that git would find from a folder, or a doubt if that is unsure. */
export function repositoryAt(survey: Survey, folder: string): Repository | undefined {
  const marker = join(folder, '.git');
  if (survey.kindOf(marker) === 'link') doubt('settings', survey.name(marker));
  const repository = repositoryIn(survey, folder);
  if (repository) return repository;
  // Plain files can make a bare repository, with settings of its own.
  const head = join(folder, 'HEAD');
  if (survey.kindOf(head) === 'file' || survey.kindOf(head) === 'link' || survey.madeAs(head))
    doubt('settings', survey.name(head));
  return dirname(folder) === folder ? undefined : repositoryAt(survey, dirname(folder));
}

/** The bytes of the index, which is two files if it is split. */
function indexesOf(survey: Survey, { own }: Repository) {
  const names = existsSync(own) ? readdirSync(own).filter((name) => /^(index$|sharedindex\.)/.test(name)) : [];
  return names.map((name) => survey.bytesOf(join(own, name), MOST_LISTING_BYTES));
}

/** Whether git tracks the file at a real path, or any file in the folder there. */
export function tracks(survey: Survey, path: string) {
  const repository = repositoryAround(survey, path);
  if (!repository) return false;
  const { top } = repository;
  if (top === path) return true;
  const name = relative(top, path).replaceAll(sep, '/');
  const ending = survey.kindOf(path) === 'folder' ? '/' : '\0';
  survey.spend(STEPS_FOR_A_LOOKUP, survey.name(path));
  let listing = survey.trackedFiles.get(top);
  if (listing === undefined) {
    // Before version 4 an index spells each name out, so its bytes can say no without git.
    const mayHave = (index: Buffer) => index[INDEX_VERSION_AT] === 4 || index.includes(name + ending);
    if (!indexesOf(survey, repository).some(mayHave)) return false;
    const { stdout, status } = askGit(survey, top, ['ls-files', '-z'], survey.name(path));
    if (status !== 0) doubt('tool', survey.name(path));
    listing = `\0${stdout}`;
    survey.trackedFiles.set(top, listing);
  }
  return listing.includes(`\0${name}${ending}`);
}

/** Git enters whatever the index calls a submodule. Most indexes have none, and their bytes tell that without git. */
function submodulesOf(survey: Survey, repository: Repository) {
  const { top } = repository;
  if (!indexesOf(survey, repository).some((index) => index.includes(SUBMODULE_MODE))) return [];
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
