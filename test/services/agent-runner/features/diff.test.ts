import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { diffWorkspace } from '../../../../services/agent-runner/features/diff/diff.ts';
import { fixture, sent, TOKEN } from '../workspace.ts';

function patchFile(workspace, result) {
  const path = join(workspace, '../sent.diff');
  writeFileSync(path, sent(result));
  return path;
}

it('gives staged, unstaged and untracked changes as a patch that applies', async () => {
  const { path, service, git, write, commit } = fixture();
  commit({ 'a.txt': 'one\n', 'b.txt': 'two\n', 'gone.txt': 'bye\n', 'old.txt': 'same\n', '.gitignore': 'dist\n' });
  write({ 'a.txt': 'one\nmore\n', 'b.txt': 'three\n', 'new *é*.txt': 'diff --git a b\n', 'dist/x': 'x' });
  git('add', 'a.txt');
  git('mv', 'old.txt', 'renamed.txt');
  rmSync(join(path, 'gone.txt'));
  const result = await diffWorkspace(service, path);
  expect(result.text.split('\n').slice(0, 7)).toEqual([
    '**5 files changed**, +3 −2',
    '',
    '- `a.txt` +1 −0',
    '- `b.txt` +1 −1',
    '- `gone.txt` +0 −1 (deleted)',
    '- `new *é*.txt` +1 −0 (new)',
    '- `old.txt → renamed.txt` +0 −0',
  ]);
  git('apply', '--reverse', patchFile(path, result));
  git('reset', '-q');
  expect(git('status', '--short')).toBe('');
});

it('says so outside a repository, works before the first commit, and knows when nothing changed', async () => {
  const { path, service, git, write, commit } = fixture();
  expect(await diffWorkspace(service, path)).toEqual({ type: 'nothing', text: expect.stringContaining('git init') });
  git('init', '-q');
  expect((await diffWorkspace(service, path)).text).toContain('No changes');
  write({ 'a.txt': 'one\n' });
  expect(sent(await diffWorkspace(service, path))).toContain('+one');
  commit();
  expect(await diffWorkspace(service, path)).toEqual({ type: 'nothing', text: 'No changes since the last commit.' });
});

it('keeps to a workspace that is a subfolder', async () => {
  const { path, service, write, commit } = fixture();
  commit({ 'wéb [1]/a.txt': 'one\n', 'wéb [1]/same.txt': 'same\n', 'api/b.txt': 'two\n' });
  write({ 'wéb [1]/a.txt': 'inside\n', 'api/b.txt': 'private\n', 'c.txt': 'private\n' });
  const result = await diffWorkspace(service, join(path, 'wéb [1]'));
  expect(result.text).toContain('**1 file changed**, +1 −1\n\n- `a.txt` +1 −1');
  expect(sent(result)).toContain('+++ b/a.txt');
  expect(sent(result)).not.toContain('private');
});

it('leaves out credentials, links, binaries and huge files, and says which', async () => {
  const { root, path, service, git, write, commit } = fixture();
  commit({ '.env': 'A=canary\n', '.env.local': 'B=canary\nC=1\nD=2\nE=3\n', 'becomes-link': 'x\n', 'dir/a': 'a\n' });
  git('mv', '.env.local', 'notes.txt');
  write({
    '.env': 'A=canary2\n',
    'notes.txt': 'B=canary\nC=1\nD=2\nE=4\n',
    '../outside/a': 'canary\n',
    'huge.csv': 'x'.repeat(9 * 2 ** 20),
    'logo.png': Buffer.from([1, 0, 2]),
    'nested/file': 'canary',
    'routes.ts': "export const routes = { resetPassword: '/reset-password' };\n",
    'z.ts': `use('${TOKEN}')\n`,
    'z.txt': Buffer.from(`café ${TOKEN}\n`, 'latin1'),
  });
  git('-C', 'nested', 'init', '-q');
  for (const name of ['becomes-link', 'dir']) {
    rmSync(join(path, name), { recursive: true });
    symlinkSync(join(root, 'outside'), join(path, name));
  }
  const result = await diffWorkspace(service, path);
  for (const line of [
    '`.env`: credentials',
    '`.env.local → notes.txt`: credentials',
    '`becomes-link`: a link to /',
    '`nested/`: a submodule or a repository',
    '`logo.png`: binary',
    '`huge.csv`: too large',
    '`z.ts`: holds a secret',
    '`z.txt`: holds a secret',
  ])
    expect(result.text).toContain(line);
  expect(sent(result)).toContain("resetPassword: '/reset-password'");
  expect(sent(result)).not.toMatch(/canary|ghp_|redacted/);
});

it('shows no part of a private key that lies just above a change', async () => {
  const { path, service, write, commit } = fixture();
  const key = `-----BEGIN PRIVATE KEY-----\n${`${'Kx9z'.repeat(16)}\n`.repeat(8)}-----END PRIVATE KEY-----\n`;
  commit({ 'fixture.txt': `${key}one\n` });
  write({ 'fixture.txt': `${key}two\n` });
  expect(await diffWorkspace(service, path)).toEqual({
    type: 'text',
    text: expect.stringMatching(/Left out of the patch:\s+- `fixture.txt`: holds a secret$/),
  });
});

it('works in the middle of a conflicted merge', async () => {
  const { path, service, git, commit } = fixture();
  commit({ 'a.txt': 'base\n' });
  git('switch', '-qc', 'other');
  commit({ 'a.txt': 'theirs\n' });
  git('switch', '-q', 'main');
  commit({ 'a.txt': 'ours\n' });
  expect(() => git('merge', 'other')).toThrow();
  expect(sent(await diffWorkspace(service, path))).toContain('+<<<<<<< HEAD');
});

it.runIf(process.platform === 'linux')('reads a file whose name is not UTF-8', async () => {
  const { path, service, git } = fixture();
  git('init', '-q');
  writeFileSync(Buffer.from(join(path, 'café'), 'latin1'), 'one\n');
  expect(sent(await diffWorkspace(service, path))).toContain('+one');
});

it('lists twenty files and counts the rest', async () => {
  const { path, service, git, write } = fixture({ language: 'id' });
  git('init', '-q');
  write(Object.fromEntries(Array.from({ length: 25 }, (_, n) => [`${n}.txt`, `${n}\n`])));
  const result = await diffWorkspace(service, path);
  expect(result.text).toMatch(/^\*\*25 berkas berubah.*\n- dan 5 lainnya$/s);
  expect(sent(result).match(/^diff --git/gm)).toHaveLength(25);
});

it("passes on git's own complaint", async () => {
  const { path, service, write, commit } = fixture();
  commit({ 'a.txt': 'one\n' });
  write({ '.git/index': 'broken' });
  expect(await diffWorkspace(service, path)).toEqual({
    type: 'failed',
    text: expect.stringMatching(/index.*git status/),
  });
});

it('compares with the revision that was typed', async () => {
  const { path, service, git, write, commit } = fixture();
  commit({ 'a.txt': 'one\n' });
  git('tag', '-am', 'First', 'v1');
  commit({ 'a.txt': 'two\n' });
  expect((await diffWorkspace(service, path, 'main')).text).toBe('No changes since `main`.');
  write({ 'b.txt': 'new\n' });
  for (const against of ['HEAD~1', 'v1', 'main^']) {
    const result = await diffWorkspace(service, path, against);
    expect(result.text).toContain(`Compared with \`${against}\``);
    expect(sent(result)).toMatch(/-one\n\+two.*\+new/s);
  }
});

it('compares with a branch that has moved on from where the two parted', async () => {
  const { path, service, git, commit } = fixture();
  commit({ 'a.txt': 'one\n' });
  git('branch', 'fix');
  commit({ 'theirs.txt': 'theirs\n' });
  git('switch', '-q', 'fix');
  commit({ 'ours.txt': 'ours\n' });
  const { text } = await diffWorkspace(service, path, 'main');
  expect(text).toMatch(/since this branch left `main`.*\+ours/s);
  expect(text).not.toContain('theirs');
});

it.each([
  ['is long', 'A line.\n'.repeat(200)],
  ['has an invisible character', 'a\u202eb\n'],
  ['is not UTF-8', Buffer.from('café\n', 'latin1')],
])('sends the patch as a file if it %s', async (_, content) => {
  const { path, service, git, write } = fixture();
  git('init', '-q');
  write({ 'a.txt': content });
  const { text, files } = await diffWorkspace(service, path);
  expect([text.includes('```'), files[0].name]).toEqual([false, 'shop.diff']);
});

it('takes nothing but one commit for a revision', async () => {
  const { path, service, git, commit } = fixture();
  commit({ '.ssh/notes': 'canary\n' });
  commit({ 'a.txt': 'one\n' });
  const options = ['--output=out', '--all', '-h', '--'];
  const others = ['mian', 'HEAD~9', 'HEAD~1..HEAD', '^HEAD', 'HEAD:.ssh', 'a.txt', 'HEAD\nHEAD', 'a\0', 'f'.repeat(40)];
  for (const against of [...options, ...others])
    expect(await diffWorkspace(service, path, against), against).toEqual({
      type: 'failed',
      text: expect.stringContaining('is not a commit, branch or tag'),
    });
  expect(git('status', '--short')).toBe('');
});

it('shows what changed inside submodules, committed there or not, as a patch that applies', async () => {
  const { path, service, git, write, commit } = fixture();
  commit({ 'a.txt': 'deep\n' }, 'web/lib/deep');
  commit({ 'a.txt': 'one\n', 'old.txt': 'same\n', '.env': 'A=canary\n' }, 'web/lib');
  commit({ '.gitmodules': '[submodule "lib"]\npath = web/lib\nignore = all\n' });
  expect((await diffWorkspace(service, path)).text).toContain('No changes');
  write({ 'web/lib/a.txt': 'two\n', 'web/lib/deep/a.txt': 'deeper\n', 'web/lib/.env': 'A=canary2\n' });
  git('-C', 'web/lib', 'mv', 'old.txt', 'new.txt');
  const listed = (under) =>
    `- \`${under}/a.txt\` +1 −1\n- \`${under}/old.txt → ${under}/new.txt\` +0 −0\n- \`${under}/deep/a.txt\` +1 −1`;
  expect((await diffWorkspace(service, join(path, 'web'))).text).toContain(listed('lib'));

  git('-C', 'web/lib', 'commit', '-qam', 'Inside');
  const result = await diffWorkspace(service, path);
  expect(result.text).toContain(listed('web/lib'));
  expect(result.text).toContain('- `web/lib`: a submodule or a repository of its own\n- `web/lib/.env`: credentials');
  expect(sent(result)).not.toContain('canary');
  git('apply', '--reverse', patchFile(path, result));
  expect(git('-C', 'web/lib', 'status', '--short')).toBe(' M a.txt\n D new.txt\n?? old.txt\n');
});

it('names a submodule that holds files but cannot be compared', async () => {
  const { path, service, write, commit } = fixture();
  commit({ 'a.txt': 'canary\n' }, '../other');
  for (const name of ['broken', 'elsewhere', 'empty', 'unset']) commit({ 'b.txt': 'one\n' }, name);
  commit();
  for (const name of ['elsewhere/.git', 'empty/.git', 'empty/b.txt', 'unset/.git'])
    rmSync(join(path, name), { recursive: true });
  write({ 'broken/.git/index': 'broken', 'elsewhere/.git': 'gitdir: ../../other/.git\n' });
  const { text, files } = await diffWorkspace(service, path);
  expect(text.match(/\w+(?=\/`: a submodule)/g)).toEqual(['broken', 'elsewhere', 'unset']);
  expect(files).toBeUndefined();
});

it.each(['apps', 'apps/blog/*', '*\n!*/'])('says that a parent repository ignores the folder (%j)', async (rule) => {
  const { path, service, git, commit } = fixture();
  commit({ '.gitignore': `${rule}\n!.gitignore\n`, 'apps/blog/a.txt': 'one\n' });
  const blog = join(path, 'apps/blog');
  expect(await diffWorkspace(service, blog)).toEqual({
    type: 'nothing',
    text: expect.stringMatching(/ignores.*git init/),
  });
  git('-C', blog, 'init', '-q');
  expect(sent(await diffWorkspace(service, blog))).toContain('+one');
});

it('leaves nothing in the repository or the scratch folder', async () => {
  const { path, git, write, commit, service } = fixture();
  commit({ 'a.txt': 'one\n' });
  git('config', 'core.splitIndex', 'true');
  const state = () => [readdirSync(join(path, '.git'), { recursive: true }), readFileSync(join(path, '.git/index'))];
  const before = state();
  write({ 'a.txt': 'uno\n', 'b.txt': 'two\n' });
  expect((await diffWorkspace(service, path)).text).toContain('**2 files changed**, +2 −1');
  expect(state()).toEqual(before);
  expect(readdirSync(join(service.home.run, 'scratch'))).toEqual([]);
});
