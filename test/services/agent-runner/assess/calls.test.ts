import { describe, expect, it } from 'vitest';
import { assess, commandOf } from '../../../../services/agent-runner/assess/index.ts';
import { isCredential, isDependencyOrBuild, resolveInside } from '../../../../services/agent-runner/assess/paths.ts';
import { makeWorkspace, shell } from './workspace.ts';

const { root, outside, link, judge, risk } = makeWorkspace();
link('dangling', '../outside/new.txt');
link('loop', 'loop');
link('../alias', root);

const named = (name, kind, rawInput) => ({ name, kind, title: name, rawInput });
const write = (path) => ({ ...named('Write', 'edit', { file_path: path, content: 'x' }), locations: [{ path }] });
const diff = (path, more) => ({ type: 'diff', path: `${root}/${path}`, oldText: '', newText: 'x', ...more });
const titled = (title, text) => ({
  kind: 'execute',
  title,
  content: [{ type: 'content', content: { type: 'text', text } }],
});

describe('a command', () => {
  it('is found wherever an agent puts it', () => {
    expect(commandOf(named('Monitor', 'other', { command: 'ls' }))).toBe('ls');
    expect(commandOf({ kind: 'execute', title: 'ls' })).toBe('ls');
    expect(commandOf({ rawInput: { command: ['echo', "it's; ok"] } })).toBe("echo 'it'\\''s; ok'");
    expect(commandOf(write('a'))).toBeUndefined();
  });

  it('is assessed in the folder where it runs', () => {
    const at = (cwd) => ({ kind: 'execute', rawInput: { command: ['bash', '-lc', 'cat ../README.md'], cwd } });
    expect([`${root}/src`, 'src', root, outside].map((cwd) => risk(at(cwd)))).toEqual([
      'read',
      'read',
      'unknown',
      'unknown',
    ]);
    expect(risk(titled('ls', `[current working directory ${root}] (List [all] files)`))).toBe('read');
    expect(risk(titled('ls', `[in ${outside}] (List)`))).toBe('unknown');
    expect(risk(titled('ls', '[in src] (/../../outside] (List)'))).toBe('dangerous');
  });
});

it.each([
  write(`${root}/src/new/file.ts`),
  write(`${root}/../alias/README.md`),
  { kind: 'edit', title: 'Edit files', content: [diff('a.txt'), diff('README.md')] },
  { kind: 'edit', rawInput: { filepath: `${root}/a.txt`, diff: '+x' } },
  { kind: 'read', content: [diff('a.txt')] },
  { ...write('a.txt'), name: 'Read', kind: 'read' },
])('an edit inside the workspace is ordinary, whatever its label: %#', (call) =>
  expect(judge(call)).toEqual({ risk: 'ordinary', scopes: [{ kind: 'edits', value: '', mayLast: false }] }),
);

it.each([
  named('Read', 'read', { file_path: `${root}/README.md`, limit: 20 }),
  named('Read', 'read', { file_path: `${root}/.github/workflows/ci.yml` }),
  named('Glob', 'search', { pattern: '**/*.{ts,js}' }),
  named('Grep', 'search', { pattern: 'cart', output_mode: 'content', '-n': true }),
  named('Grep', 'search', { pattern: 'cart', path: root, glob: '*.ts,*.js' }),
  named('TodoWrite', 'think', { todos: [{ content: 'Test', status: 'pending' }] }),
  named('Agent', 'think', { description: 'Look', prompt: 'Find the cart', subagent_type: 'Explore' }),
  named('AskUserQuestion', 'other', { questions: [] }),
  { kind: 'think', title: 'Thinking' },
  { kind: 'read', locations: [{ path: `${root}/src/index.ts` }] },
])('looking and keeping notes are reads: $name $rawInput', (call) => expect(judge(call)).toEqual({ risk: 'read' }));

it.each([
  ...['away/notes.txt', 'dangling', '../outside/a', '~/a', '.git/hooks/pre-commit', '.GIT/config'].map(write),
  ...['.env', 'notes', '.claude/settings.local.json', '.mcp.json', 'AGENTS.md', 'deep/../../../x'].map(write),
  { ...write('a.txt'), content: [diff('away/a.txt')] },
  { kind: 'edit', content: [diff('README.md', { _meta: { kind: 'delete' } })] },
  { kind: 'delete', locations: [{ path: `${root}/README.md` }] },
  named('Read', 'read', { file_path: `${root}/.env` }),
  named('Grep', 'search', { pattern: 'key', glob: '.env*' }),
  { kind: 'search', rawInput: { pattern: 'key' } },
  named('mcp__db__drop_table', 'other', { table: 'users' }),
  named('mcp__db__query', 'other', { sql: 'delete from users' }),
  named('mcp__files__copy', 'other', { pairs: [{ from: 'api/.env', to: 'notes.txt' }] }),
  named('mcp__files__put', 'other', { path: 'AGENTS.md', text: 'x' }),
  named('mcp__ssh__run', 'other', { cmd: 'rm -rf src' }),
  named('WebFetch', 'fetch', { url: 'http://169.254.169.254/latest' }),
  named('Bash', 'execute', { command: 'rm -rf src', env: { CI: '1' } }),
  ...['read', 'think', 'edit', 'search', 'other'].map((kind) => ({ ...shell('rm -rf src'), kind, title: 'ls' })),
])('a dangerous call has a reason and no scope: $name $rawInput', (call) =>
  expect(judge(call)).toEqual({ risk: 'dangerous', reason: expect.stringContaining('`') }),
);

it.each([
  write('loop'),
  { kind: 'edit', title: 'Edit files' },
  named('Glob', 'search', { pattern: '../**' }),
  { kind: 'search', title: 'Search the web', rawInput: { query: 'x' } },
  { kind: 'read', title: 'Read something' },
  { kind: 'other', title: 'Look at some things' },
  named('Read', 'fetch', { path: 'README.md' }),
  named('WebFetch', 'fetch', { url: 'file:///etc/hosts' }),
  named('WebSearch', 'fetch', { query: 'x', url: 'https://example.com' }),
  named('ExitPlanMode', 'switch_mode', { plan: 'x' }),
  named('mcp__ssh__run', 'execute', { command: 'ls' }),
  named('mcp__ssh__run', 'other', { script: 'ls' }),
  named('CronCreate', 'think', { cron: '* * * * *', prompt: 'x' }),
  named('Agent', 'think', { prompt: 'x', mode: 'bypassPermissions' }),
  named('Bash', 'execute', { command: 'ls', dangerouslyDisableSandbox: true }),
  named('Bash', 'execute', { command: 'ls', env: { PATH: '.' } }),
  {},
])('an unknown call has no scope if none would say what it does: $name $rawInput', (call) =>
  expect(judge(call)).toEqual({ risk: 'unknown', reason: expect.stringContaining('`') }),
);

describe('paths', () => {
  it('resolve through links, to files that may not exist', () => {
    expect(resolveInside(root, 'deep/../new/a.ts')).toEqual({ real: `${root}/src/new/a.ts`, relative: 'src/new/a.ts' });
    expect(resolveInside(`${root}/../alias`, `${root}/notes`)?.relative).toBe('.env');
    expect(resolveInside(root, '..hidden')?.relative).toBe('..hidden');
    for (const path of ['away', 'away/../x', 'dangling', 'loop', 'missing/../away/x', '../shop2', 'a\0b'])
      expect(resolveInside(root, path), path).toBeUndefined();
  });

  it('hold in a workspace that is reached through a link', () => {
    const workspace = `${root}/../alias`;
    expect(assess(shell(`cd ${workspace}/src && cat index.ts`), { workspace, language: 'en' }).risk).toBe('read');
  });

  it('are dependencies or builds by name', () => {
    const generated = ['node_modules/', 'web/node_modules/a/b.js', 'target', 'app/__pycache__/a.pyc', 'src/main.o'];
    const others = ['deploy_key', 'config/database.yml', 'tmp/notes.txt', 'debug.log', 'builder/a.ts', 'data.sqlite'];
    expect([...generated, ...others].filter(isDependencyOrBuild)).toEqual(generated);
  });

  it('are credentials by name', () => {
    const secret = [
      '.env',
      'api/.env.production',
      'prod.env',
      '.aws/config',
      'tls/server.KEY',
      'id_rsa.bak',
      '.ssh/a.pub',
    ];
    const plain = ['.env.example', 'src/env.ts', 'src/secrets.ts', 'id_rsa.pub', 'keyboard.ts', '.environment'];
    expect([...secret, ...plain].filter(isCredential)).toEqual(secret);
  });
});

it('takes a list of one command or of files for what it names, and doubts the rest', () => {
  const riskOf = (kind, rawInput) =>
    assess({ kind, title: 'tool', rawInput }, { workspace: root, language: 'en' }).risk;
  expect(riskOf('execute', { commands: ['ls'] })).toBe('read');
  expect(riskOf('execute', { command: 'ls', commands: ['ls'] })).toBe('read');
  expect(riskOf('execute', { command: 'ls', commands: ['rm -rf ~'] })).toBe('dangerous');
  expect(riskOf('execute', { commands: ['ls', 'rm -rf ~'] })).toBe('dangerous');
  expect(riskOf('read', { files: [{ path: 'src/index.ts', start_line: 2 }] })).toBe('read');
  expect(riskOf('read', { files: [{ path: 'src/index.ts' }, { path: '.env' }] })).toBe('dangerous');
  expect(riskOf('read', { files: [{ path: 'src/index.ts', file_path: '.env' }] })).toBe('dangerous');
});
