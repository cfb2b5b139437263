import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findHome, prepareHome } from '../../../shared/base/home.ts';
import { createScrubber } from '../../support/config.ts';

export const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

/** A workspace folder, with Caraka's home beside it. */
export function fixture(config = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'workspace-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const path = join(root, 'shop');
  mkdirSync(path);
  const home = findHome(join(root, 'home'));
  prepareHome(home);

  // Newer versions of git run maintenance in the background after a commit.
  writeFileSync(join(root, '.gitconfig'), '[maintenance]\nauto = false\n');
  const env = { PATH: process.env.PATH, HOME: root };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: path,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  function write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), content);
    }
  }
  /** If `folder` is given, this acts on a separate repository in that folder. */
  function commit(files = {}, folder = '.') {
    write(Object.fromEntries(Object.entries(files).map(([name, content]) => [join(folder, name), content])));
    git('-C', folder, 'init', '-qb', 'main');
    git('-C', folder, 'add', '-A');
    git('-C', folder, 'commit', '-qm', 'Change');
  }
  const service = { home, config: { language: 'en', ...config }, scrubber: createScrubber([]) };
  return { root, path, service, git, write, commit };
}

/** The content of a result's file, or the patch that is in its text. */
export function sent({ files, text }, encoding = 'utf8') {
  if (!files) return /^(`{3,})diff\n(.*\n)\1$/ms.exec(text)[2];
  return encoding ? files[0].blob.toString(encoding) : files[0].blob;
}
