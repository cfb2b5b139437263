import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { findHome, prepareHome } from '../../shared/base/home.ts';

function write(path: string, content: string) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, content, { mode: 0o600 });
}

/**
 * An agent or a git command can outlive its killed runner by a moment, and add a file meanwhile. Node's own retries do
 * not list a folder again, so they never remove that file.
 */
function removeFolder(folder: string, attemptsLeft = 20) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (error.code !== 'ENOTEMPTY' || !attemptsLeft) throw error;
    removeFolder(folder, attemptsLeft - 1);
  }
}

/** A temporary CARAKA_HOME, with a HOME and room for workspaces beside it. It can stand wherever a `Home` is wanted. */
export function makeHome(parent = tmpdir()) {
  // A short name, since the path of a Unix socket holds about a hundred bytes.
  const base = realpathSync(mkdtempSync(join(parent, 'ck-')));
  const home = findHome(join(base, 'caraka'));
  const user = join(base, 'user');
  prepareHome(home);
  write(join(user, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n');
  const env = { PATH: process.env.PATH ?? '', HOME: user, CARAKA_HOME: home.root };

  return {
    ...home,
    /** The folder that holds all of it. */
    base,
    user,
    /** A whole environment for a child process: only PATH is inherited. */
    env,
    writeConfig: (config: object) => write(home.config, stringify(config)),
    writePreset: (preset: { id: string; [key: string]: unknown }) =>
      write(join(home.presets, `${preset.id}.yaml`), stringify(preset)),
    writeSecret: (name: string, value: string) => write(join(home.secrets, name), value),
    /** A git repository with `files` in its one commit. Returns its path. */
    makeWorkspace(slug: string, files: Record<string, string> = { 'README.md': `# ${slug}\n` }) {
      const cwd = join(base, 'work', slug);
      mkdirSync(cwd, { recursive: true });
      for (const [name, content] of Object.entries(files)) write(join(cwd, name), content);
      for (const args of [['init'], ['add', '--all'], ['commit', '--allow-empty', '--message', 'Start']])
        execFileSync('git', args, { cwd, env, stdio: 'pipe' });
      return cwd;
    },
    remove: () => removeFolder(base),
  };
}
export type TestHome = ReturnType<typeof makeHome>;
