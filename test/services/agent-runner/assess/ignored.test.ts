// A file that git ignores may hold secrets, unless a package manager or a build made it.
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { assess, isIgnoredSecret } from '../../../../services/agent-runner/assess/index.ts';
import { expectRisks, gitTimeoutMs, makeWorkspace, shell } from './workspace.ts';

const riskIn = (workspace) => (command) => assess(shell(command), { workspace, language: 'en', gitTimeoutMs }).risk;

function withSecrets() {
  const made = makeWorkspace();
  made.write('.gitignore', '.env\nnode_modules/\ndeploy_key\n/config/database.yml\nprivate/\n*.log\n');
  for (const path of ['deploy_key', 'config/database.yml', 'config/routes.yml', 'private/a/notes.txt'])
    made.write(path);
  return made;
}

describe('an ignored file', () => {
  const { root, link, judge, risk } = withSecrets();
  link('key', 'deploy_key');
  link('settings', 'config');

  it.each([
    'cat deploy_key',
    'cat config/database.yml',
    'head private/a/notes.txt',
    'cd private/a && cat notes.txt',
    'cat < deploy_key',
    'cat deploy*',
    'cat config/*.yml',
    'cat key',
    'cat settings/database.yml',
    'grep -r host config',
    'grep -R host settings',
    'diff config src',
    'rg host deploy_key',
    'rg host private',
    'rg -u host config',
    "rg host -g '*.yml'",
    'git diff deploy_key README.md',
    'cp deploy_key copy',
    'cp -r config copy',
    'mv deploy_key plain',
    'mv config conf',
    'sed -i s/a/b/ deploy_key',
    'npx prettier config/database.yml',
  ])('keeps the card of %s', (command) =>
    expect(judge(command)).toEqual({ risk: 'dangerous', reason: expect.stringContaining('git ignores') }),
  );

  it("keeps the card of an agent's own tools", () => {
    const file_path = `${root}/config/database.yml`;
    const calls = [
      { name: 'Read', rawInput: { file_path } },
      { name: 'Grep', rawInput: { pattern: 'host', path: file_path } },
      { name: 'Grep', rawInput: { pattern: 'host', glob: '*.yml' } },
      { name: 'Edit', rawInput: { file_path, old_string: 'a', new_string: 'b' } },
      { kind: 'search', rawInput: { pattern: 'host', path: 'config' } },
    ];
    for (const call of calls) expect(judge(call).reason).toContain('`config/database.yml`');
    expect(risk({ name: 'Grep', rawInput: { pattern: 'host' } })).toBe('read');
  });

  it('costs no card where its content stays unseen', () =>
    expectRisks(risk, {
      'ls -l deploy_key private/a': 'read',
      'cat config/routes.yml': 'read',
      'rg host': 'read',
      'rg --hidden host config': 'read',
      "rg host -g '*.txt'": 'read',
      'grep -r host config --exclude=database.yml': 'read',
      'npm test > new.log; tail new.log': 'ordinary',
      'echo done >> private/a/notes.txt': 'ordinary',
    }));
});

it('reads dependencies and builds, but no ignored file in a source folder of such a name', () => {
  const { write, risk } = makeWorkspace();
  write('.gitignore', 'node_modules/\n/dist/*\n!.gitkeep\n*.pyc\n.DS_Store\nsigning_key\n/main\n');
  write('.venv/.gitignore', '*\n');
  for (const path of ['node_modules/a/index.js', 'dist/app.js', '.venv/lib/a.py', 'src/a.pyc', 'src/.DS_Store'])
    write(path);
  for (const path of ['build/signing_key', 'main']) write(path);
  expectRisks(risk, {
    'cat node_modules/a/index.js dist/app.js .venv/lib/a.py': 'read',
    'grep -r cart src dist node_modules/a': 'read',
    './main': 'ordinary',
    'cat build/signing_key': 'dangerous',
  });
});

it.each(['2', '4'])('reads a tracked file that a rule matches, with index version %s', (version) => {
  const { write, git, risk } = withSecrets();
  git('add', '-f', 'config/database.yml');
  git('update-index', '--index-version', version);
  write('config/database.log');
  expectRisks(risk, { 'cat config/database.yml': 'read', 'cat config/database.log': 'dangerous' });
});

it('prints no ignored file from the time when it was tracked', () => {
  const { git, risk } = withSecrets();
  git('add', '-f', 'deploy_key');
  git('commit', '-qm', 'Third');
  expect(risk('git show')).toBe('read');
  git('rm', '-q', '--cached', 'deploy_key');
  expectRisks(risk, { 'git show': 'dangerous', 'git diff --cached': 'dangerous', 'git log -p -- src': 'read' });
});

it('knows a file that a search is told to bring back', () => {
  const { write, risk } = withSecrets();
  write('.ignore', '!deploy_key\n');
  expect(risk('rg host')).toBe('dangerous');
});

it('knows that ripgrep misses a rule with a path, when it starts halfway down that path', () => {
  const { write, risk } = makeWorkspace();
  write('.gitignore', '.env\nnode_modules/\nsrc/lib/local.yml\n');
  write('src/lib/local.yml');
  expectRisks(risk, { 'rg host': 'read', 'rg host src/lib': 'read', 'rg host src': 'dangerous' });
});

describe('the rules', () => {
  it.each([
    ['the repository', { '.git/info/exclude': 'mine' }, 'read'],
    ["the user's default file", { '../home/.config/git/ignore': 'mine' }, 'read'],
    ["the user's config", { '../home/.gitconfig': '[core]\n\texcludesFile = "~/my rules" # all\n' }, 'read'],
    // ripgrep follows no include, and so would open the file.
    [
      'a config that it includes',
      { '../home/.gitconfig': '[include]\npath = more\n', '../home/more': '[core]\nexcludesfile=~/my rules\n' },
      'dangerous',
    ],
    ["the repository's config", { '.git/config': '[core]\nexcludesFile = ../home/my rules\n' }, 'dangerous'],
  ])('may come from %s', (_, files, searching) => {
    const { root, write, risk } = makeWorkspace();
    vi.stubEnv('HOME', join(root, '../home'));
    vi.stubEnv('XDG_CONFIG_HOME', '');
    onTestFinished(vi.unstubAllEnvs);
    write('src/mine');
    write('../home/my rules', 'mine\n');
    expect(risk('cat src/mine')).toBe('read');
    for (const [path, text] of Object.entries(files)) write(path, text);
    expectRisks(risk, { 'cat src/mine': 'dangerous', 'rg host': searching, 'cat README.md': 'read' });
  });

  it('may be turned off with a device for a file', () => {
    const { git, risk } = makeWorkspace();
    git('config', 'core.excludesFile', '/dev/null');
    expect(risk('cat README.md')).toBe('read');
  });

  it('ignore case where git does', () => {
    const { write, git, risk } = withSecrets();
    write('src/DEPLOY_KEY');
    git('config', 'core.ignoreCase', 'false');
    expect(risk('cat src/DEPLOY_KEY')).toBe('read');
    git('config', 'core.ignoreCase', 'true');
    expect(risk('cat src/DEPLOY_KEY')).toBe('dangerous');
  });

  it.each(['nested repository', 'submodule'])('of a %s are its own', (kind) => {
    const { root, write, git, risk } = withSecrets();
    const store = kind === 'submodule' ? '.git/modules/a' : 'libs/a/.git';
    write('.git/modules/.keep');
    git('init', '-q', ...(kind === 'submodule' ? [`--separate-git-dir=${root}/${store}`] : []), 'libs/a');
    write('libs/a/.gitignore', 'one\n');
    write(`${store}/info/exclude`, 'two\n');
    for (const name of ['one', 'two', 'changes.log']) write(`libs/a/${name}`);
    git('init', '-q', 'private/a');
    expectRisks(risk, {
      'cat libs/a/one': 'dangerous',
      'cat libs/a/two': 'dangerous',
      'cat libs/a/changes.log': 'read',
      'cat private/a/notes.txt': 'dangerous',
    });
  });

  it('hold in a worktree', () => {
    const { root, write, git } = makeWorkspace();
    git('worktree', 'add', '-q', '../fork');
    write('.git/info/exclude', 'mine\n');
    write('../fork/mine');
    expectRisks(riskIn(join(root, '../fork')), { 'cat mine': 'dangerous', 'cat README.md': 'read', 'rg host': 'read' });
  });

  it('above the workspace hold, unless they ignore the whole of it', () => {
    const { root, write } = withSecrets();
    expectRisks(riskIn(`${root}/config`), {
      'cat database.yml': 'dangerous',
      'cat routes.yml': 'read',
      'rg host': 'read',
    });
    write('private/a/.gitignore', 'mine\n');
    write('private/a/mine');
    expectRisks(riskIn(`${root}/private/a`), { 'cat notes.txt': 'read', 'cat mine': 'dangerous' });
  });

  it('are read as git reads them', () => {
    const { root, write, git } = makeWorkspace();
    const files = ['a', 'b.x', 'd/a', 'd/b.x', 'd/e/a', 'd/e/b.x', 'e/a'].map((name) => `t/${name}`);
    for (const file of files) write(file);
    const pattern = fc.constantFrom(
      'a',
      '/a',
      '*.x',
      'd',
      'd/',
      'e/',
      '/e',
      'd/*',
      '**/e/a',
      'd/**',
      '*',
      '*/',
      '[ab]*',
    );
    const rule = fc.tuple(fc.constantFrom('', '', '!'), pattern).map((parts) => parts.join(''));
    const rules = fc.array(rule, { maxLength: 3 }).map((lines) => lines.join('\n'));
    const property = fc.property(rules, rules, (outer, inner) => {
      write('t/.gitignore', outer);
      write('t/d/.gitignore', inner);
      const ignored = git('ls-files', '-oi', '--exclude-standard', 't').split('\n');
      expect(files.filter((file) => isIgnoredSecret(root, file))).toEqual(
        files.filter((file) => ignored.includes(file)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 150 });
  });
});
