// The one place that runs git. An agent can write to a repository's config, so nothing that it names may run.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';

export const TIME_LIMIT_MS = 60_000;
export const MOST_OUTPUT_BYTES = 64 * 2 ** 20;

type Setting = [key: string, value: string];

const SETTINGS = Object.entries({
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': '',
  'core.alternateRefsCommand': 'true',
  'core.splitIndex': 'false',
  'core.quotePath': 'false',
  'core.safecrlf': 'false',
  'submodule.recurse': 'false',
  'diff.submodule': 'short',
  'diff.ignoreSubmodules': 'dirty',
  'log.showSignature': 'false',
  'commit.gpgSign': 'false',
  'merge.renormalize': 'false',
  'gc.auto': '0',
  'maintenance.auto': 'false',
});

/** Helpers that the config names itself, and what turns one of each kind off. */
const NAMED_HELPERS: Record<string, Record<string, string>> = {
  filter: { clean: '', smudge: '', process: '', required: 'false' },
  hook: { enabled: 'false' },
  // The command that always fails, so a file that needs its own driver is a conflict.
  merge: { driver: 'false' },
};

/** No setting turns these off, so every command that can show a diff is given them. */
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--ignore-submodules=dirty'];

/** Its message is git's own. */
export class GitError extends Error {
  constructor(
    message: string,
    readonly reason: 'refused' | 'missing' | 'too-large' | 'too-slow',
    readonly output = Buffer.alloc(0),
  ) {
    super(message);
  }
}

interface Options {
  input?: Uint8Array;
  env?: Record<string, string>;
}

/** Throws a GitError. Prefer plumbing: `add`, `commit` and `stash` look into submodules, under their own config. */
export type Git = (args: [command: string, ...rest: string[]], options?: Options) => Promise<Buffer>;

export const lineOf = (output: Buffer) => output.toString().replace(/\n$/, '');

/** The id of the commit that a revision names, if it names one. It may be text that a user typed. */
export async function findCommit(git: Git, revision: string) {
  const verify = async (name: string) => lineOf(await git(['rev-parse', '--verify', '--end-of-options', name]));
  try {
    // In two steps, because a suffix would become part of a revision such as `:/message`.
    const id = await verify(revision);
    return /^[0-9a-f]+$/.test(id) ? await verify(`${id}^{commit}`) : undefined;
  } catch (error) {
    if (!(error instanceof GitError && error.reason === 'refused')) throw error;
  }
}

// A turn that asks runs git a dozen times, and execa would double what each costs the runner.
const run = promisify(execFile);
type Failure = { code?: string | number; killed?: boolean; stdout?: Buffer<ArrayBuffer>; stderr?: Buffer };

function gitIn(cwd: string, settings: Setting[], pins?: Record<string, string>): Git {
  // Unlike `-c`, variables can carry a key that has an equals sign in it.
  const config = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  const fixed = {
    ...withoutCarakaVariables(process.env, 'GIT_'),
    ...Object.fromEntries(config),
    ...pins,
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_ALLOW_PROTOCOL: '',
    GIT_NO_LAZY_FETCH: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
  return async ([command, ...rest], { input, env } = {}) => {
    const flags = /^(?:diff|log$|show$)/.test(command) ? DIFF_FLAGS : [];
    try {
      const running = run('git', ['--no-pager', '-C', cwd, command, ...flags, ...rest], {
        env: { ...fixed, ...env },
        encoding: 'buffer',
        maxBuffer: MOST_OUTPUT_BYTES,
        timeout: TIME_LIMIT_MS,
      });
      // A git that ends without reading says why by its exit code.
      running.child.stdin?.on('error', () => {}).end(input);
      return (await running).stdout;
    } catch (error) {
      const { code, killed, stdout = Buffer.of(), stderr } = error as Failure;
      if (code === 'ENOENT') throw new GitError('git was not found', 'missing');
      const reason = code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' ? 'too-large' : killed ? 'too-slow' : 'refused';
      throw new GitError(new TextDecoder().decode(stderr).trim(), reason, stdout);
    }
  };
}

function helpersOff(keys: Buffer) {
  const settings = new Map<string, Setting>();
  for (const key of keys.toString().split('\0')) {
    const [, kind = '', name] = /^(filter|hook|merge)\.(.*)\.[^.]+$/s.exec(key) ?? [];
    // A variable cannot spell such a name, so its helper would stay on.
    if (name?.includes('\ufffd')) throw new GitError(`the name of a ${kind} in the config is not UTF-8`, 'refused');
    for (const [field, value] of Object.entries(NAMED_HELPERS[kind] ?? {}))
      settings.set(`${kind}.${name}.${field}`, [`${kind}.${name}.${field}`, value]);
  }
  return [...settings.values()];
}

export interface Repository {
  git: Git;
  /** The folder that it was opened in. */
  folder: string;
  /** The path from the repository's top to that folder: empty, or ending in a slash. */
  prefix: string;
  objects: string;
}

/** A worktree that Caraka made. Its `.git` file, and all that this leads to, are the agent's to rewrite. */
export interface Worktree {
  top: string;
  /** The repository's own folder. */
  gitDir: string;
  index: string;
}

/** Undefined if the folder is in no work tree. It reads the config once, so open it anew for each job. */
export async function openRepository(folder: string, worktree?: Worktree): Promise<Repository | undefined> {
  const pins = worktree && { GIT_DIR: worktree.gitDir, GIT_WORK_TREE: worktree.top, GIT_INDEX_FILE: worktree.index };
  const plain = gitIn(folder, SETTINGS, pins);
  try {
    const [place, keys] = await Promise.all([
      plain(['rev-parse', '--is-inside-work-tree', '--show-prefix', '--path-format=absolute', '--git-path', 'objects']),
      plain(['config', '--list', '--name-only', '-z']),
    ]);
    const [inside, prefix = '', objects = ''] = place.toString().split('\n');
    if (inside !== 'true') return;
    // Before 2.31 git knows neither that flag nor settings in variables, and prints the flag back.
    if (objects.startsWith('--')) throw new GitError('git is older than 2.31', 'missing');
    return { git: gitIn(folder, [...SETTINGS, ...helpersOff(keys)], pins), folder, prefix, objects };
  } catch (error) {
    if (!(error instanceof GitError && error.message.includes('not a git repository'))) throw error;
  }
}

/** HEAD in it is the repository's, not the worktree's, so name commits outright. */
export async function openWorktree(worktree: Worktree) {
  const repository = await openRepository(worktree.top, worktree);
  if (!repository) throw new GitError(`not a git repository: ${worktree.gitDir}`, 'refused');
  return repository;
}
