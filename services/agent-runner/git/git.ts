// Runs git for Caraka. An agent can write to a repository's config, so every program that the config can name, such as
// a hook or a filter, is disabled.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';

export const GIT_TIMEOUT_MS = 60_000;
export const MAX_OUTPUT_BYTES = 64 * 2 ** 20;

type Setting = [key: string, value: string];

const SAFE_SETTINGS = Object.entries({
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

/**
 * The settings that disable a filter, hook or merge driver. A repository can give these any name, so they are applied
 * to each name in its config, as in `filter.lfs.clean=`.
 */
const HELPER_OVERRIDES: Record<string, Record<string, string>> = {
  filter: { clean: '', smudge: '', process: '', required: 'false' },
  hook: { enabled: 'false' },
  // Replace each custom merge driver with the `false` command, so that a file that needs one becomes a conflict.
  merge: { driver: 'false' },
};

/** External diff programs cannot be disabled by a setting, so each command that can show a diff gets these flags. */
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', '--ignore-submodules=dirty'];

/** A failed git command. The error's message is what git printed on stderr. */
export class GitError extends Error {
  constructor(
    message: string,
    readonly reason: 'refused' | 'missing' | 'too-large' | 'too-slow',
    readonly output = Buffer.alloc(0),
  ) {
    super(message);
  }
}

interface GitOptions {
  input?: Uint8Array;
  env?: Record<string, string>;
}

/**
 * Runs a git command and resolves with its stdout, or rejects with a GitError. Prefer plumbing commands: `add`,
 * `commit` and `stash` also run git in submodules, whose hooks and filters are not disabled.
 */
export type Git = (args: [command: string, ...args: string[]], options?: GitOptions) => Promise<Buffer>;

export const outputText = (output: Buffer) => output.toString().replace(/\n$/, '');

/** The id of the commit that a revision names, or undefined. The revision may be text that a user typed. */
export async function findCommit(git: Git, revision: string) {
  const resolveRevision = async (name: string) =>
    outputText(await git(['rev-parse', '--verify', '--end-of-options', name]));
  try {
    // Resolve the revision first, and add `^{commit}` to the id. In `:/message^{commit}`, git would take the suffix for
    // part of the search text.
    const id = await resolveRevision(revision);
    return /^[0-9a-f]+$/.test(id) ? await resolveRevision(`${id}^{commit}`) : undefined;
  } catch (error) {
    if (!(error instanceof GitError && error.reason === 'refused')) throw error;
  }
}

// Git runs through execFile because execa has twice the overhead, and one turn can run git a dozen times.
const execFileAsync = promisify(execFile);
type ExecFailure = { code?: string | number; killed?: boolean; stdout?: Buffer<ArrayBuffer>; stderr?: Buffer };

function createGit(cwd: string, settings: Setting[], locationEnv?: Record<string, string>): Git {
  // Pass the settings as environment variables, because `git -c` cannot take a key that contains `=`.
  const configEnvEntries = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const baseEnv = {
    ...withoutCarakaVariables(process.env, 'GIT_'),
    ...Object.fromEntries(configEnvEntries),
    ...locationEnv,
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_ALLOW_PROTOCOL: '',
    GIT_NO_LAZY_FETCH: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
  return async ([command, ...args], { input, env } = {}) => {
    const flags = /^(?:diff|log$|show$)/.test(command) ? DIFF_FLAGS : [];
    try {
      const gitProcess = execFileAsync('git', ['--no-pager', '-C', cwd, command, ...flags, ...args], {
        env: { ...baseEnv, ...env },
        encoding: 'buffer',
        maxBuffer: MAX_OUTPUT_BYTES,
        timeout: GIT_TIMEOUT_MS,
      });
      // Ignore write errors: if git exits without reading its input, its exit code gives the reason.
      gitProcess.child.stdin?.on('error', () => {}).end(input);
      return (await gitProcess).stdout;
    } catch (error) {
      const { code, killed, stdout = Buffer.of(), stderr } = error as ExecFailure;
      if (code === 'ENOENT') throw new GitError('git was not found', 'missing');
      const message = new TextDecoder().decode(stderr).trim();
      if (code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') throw new GitError(message, 'too-large', stdout);
      throw new GitError(message, killed ? 'too-slow' : 'refused', stdout);
    }
  };
}

function settingsToDisableHelpers(configKeys: Buffer) {
  const settings = new Map<string, Setting>();
  for (const key of configKeys.toString().split('\0')) {
    const [, kind = '', name] = /^(filter|hook|merge)\.(.*)\.[^.]+$/s.exec(key) ?? [];
    // A filter, hook or merge driver is disabled by naming it in an environment variable, which must be UTF-8. Refuse
    // the repository if a name is not, since its program would still run.
    if (name?.includes('\ufffd')) throw new GitError(`the name of a ${kind} in the config is not UTF-8`, 'refused');
    for (const [field, value] of Object.entries(HELPER_OVERRIDES[kind] ?? {}))
      settings.set(`${kind}.${name}.${field}`, [`${kind}.${name}.${field}`, value]);
  }
  return [...settings.values()];
}

export interface Repository {
  git: Git;
  /** The folder in which the repository was opened. */
  folder: string;
  /** The path from the repository's root to `folder`. It is empty or ends in a slash. */
  prefix: string;
  objects: string;
}

/**
 * Runs git on one git folder, without reading its config first. Use it only for commands that apply no filter or merge
 * driver, or on a folder that no agent can write to.
 */
export const gitIn = (gitDir: string, settings: Record<string, string> = {}) =>
  createGit('/', [...SAFE_SETTINGS, ...Object.entries(settings)], { GIT_DIR: gitDir });

/**
 * The paths of a worktree that Caraka made. They are stored because the agent can rewrite the worktree's `.git` file.
 */
export interface Worktree {
  top: string;
  /** The main repository's `.git` folder. */
  gitDir: string;
  index: string;
}

/**
 * Opens the repository that contains `folder`, or returns undefined if there is none. Its config is read only now, to
 * disable its hooks and filters, so open the repository again for each job.
 */
export async function openRepository(folder: string, worktree?: Worktree): Promise<Repository | undefined> {
  const locationEnv = worktree && {
    GIT_DIR: worktree.gitDir,
    GIT_WORK_TREE: worktree.top,
    GIT_INDEX_FILE: worktree.index,
  };
  const baseGit = createGit(folder, SAFE_SETTINGS, locationEnv);
  try {
    const [location, configKeys] = await Promise.all([
      baseGit([
        'rev-parse',
        '--is-inside-work-tree',
        '--show-prefix',
        '--path-format=absolute',
        '--git-path',
        'objects',
      ]),
      baseGit(['config', '--list', '--name-only', '-z']),
    ]);
    const [insideWorkTree, prefix = '', objects = ''] = location.toString().split('\n');
    if (insideWorkTree !== 'true') return;
    // Detect git older than 2.31, which would ignore the safety settings in the environment. Such a git does not know
    // `--path-format`, and prints the flag back.
    if (objects.startsWith('--')) throw new GitError('git is older than 2.31', 'missing');
    return {
      git: createGit(folder, [...SAFE_SETTINGS, ...settingsToDisableHelpers(configKeys)], locationEnv),
      folder,
      prefix,
      objects,
    };
  } catch (error) {
    if (!(error instanceof GitError && error.message.includes('not a git repository'))) throw error;
  }
}

/** Opens a fork's worktree. In its git commands, HEAD means the main repository's HEAD, so name commits explicitly. */
export async function openWorktree(worktree: Worktree) {
  const repository = await openRepository(worktree.top, worktree);
  if (!repository) throw new GitError(`not a git repository: ${worktree.gitDir}`, 'refused');
  return repository;
}
