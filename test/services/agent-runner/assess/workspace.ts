// A real repository to assess requests against. Commands are only ever assessed, never run.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { assess } from '../../../../services/agent-runner/assess/index.ts';

const top = realpathSync(mkdtempSync(join(tmpdir(), 'caraka-assess-')));
afterAll(() => rmSync(top, { recursive: true }));
// The global excludes of whoever runs the tests would change the verdicts.
process.env.HOME = top;
process.env.XDG_CONFIG_HOME = '';
process.env.CARAKA_HOME = join(top, 'tools/bridge');

/** So that no verdict depends on how busy the machine is. */
export const gitTimeoutMs = 60_000;

export const shell = (command) => ({ kind: 'execute', title: command, rawInput: { command } });

/** The lines of a template, without their indentation. */
export const lines = (text) => text.raw[0].trim().split(/\n\s*/);

export const expectRisks = (risk, expected) =>
  expect(Object.fromEntries(Object.keys(expected).map((command) => [command, risk(command)]))).toEqual(expected);

/**
 * A remote, two commits, an ignored `.env`, and links: `away` leads outside, `deep` to `src/lib`, `notes` to `.env`.
 */
export function makeWorkspace() {
  const root = join(mkdtempSync(join(top, 'case-')), 'shop');
  const outside = join(root, '../outside');
  const write = (path, text = 'text\n') => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const link = (path, target) => symlinkSync(target, join(root, path));
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...words], {
      cwd: root,
      env: { PATH: process.env.PATH, HOME: top },
      encoding: 'utf8',
    }).trim();

  for (const path of ['README.md', 'package.json', 'src/index.ts', 'src/lib/cart.ts', 'test/cart.test.ts']) write(path);
  for (const path of ['.env', '.env.example', 'node_modules/tls/test.pem', '../outside/notes.txt']) write(path);
  write('.gitignore', '.env\nnode_modules/\n');
  git('init', '-qb', 'main');
  git('remote', 'add', 'origin', 'git@example.com:shop.git');
  git('add', '.');
  git('commit', '-qm', 'First');
  write('src/index.ts', 'changed\n');
  git('commit', '-qam', 'Second');
  link('away', outside);
  link('deep', 'src/lib');
  link('notes', '.env');

  const judge = (call, language = 'en') =>
    assess(typeof call === 'string' ? shell(call) : call, { workspace: root, language, gitTimeoutMs });
  return { root, outside, write, link, git, judge, risk: (call) => judge(call).risk };
}
