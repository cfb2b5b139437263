import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { watchChanges } from '../../../../services/agent-runner/git/watch-changes.ts';
import { fixture } from '../workspace.ts';

const NOTHING = { files: 0, added: 0, removed: 0 };

it.each([false, true])('counts only the turn’s own changes to a dirty tree (committed: %s)', async (committed) => {
  const { path, write, commit, service } = fixture();
  commit({ 'a.txt': 'one\n', 'b.txt': 'two\n', 'c.txt': 'three\n' });
  write({ 'a.txt': 'one\nmine\n', 'b.txt': 'mine\n', 'draft.txt': 'mine\n', 'data.csv': 'x\n'.repeat(5 * 2 ** 20) });
  const changes = await watchChanges(service.home, path);
  write({ 'a.txt': 'one\nmine\nagent\n', 'new.txt': 'x\ny\n' });
  rmSync(join(path, 'c.txt'));
  if (committed) commit();
  expect(await changes()).toEqual({ files: 3, added: 3, removed: 1 });
  expect(await changes()).toEqual({ files: 3, added: 3, removed: 1 });
});

it('counts a file that is too large to read, without its lines', async () => {
  const { path, git, write, service } = fixture();
  git('init', '-q');
  const changes = await watchChanges(service.home, path);
  write({ 'data.csv': 'x\n'.repeat(5 * 2 ** 20) });
  expect(await changes()).toEqual({ ...NOTHING, files: 1 });
});

it('gives zeros outside git, outside the workspace, and when the workspace is gone', async () => {
  const { path, write, commit, service } = fixture();
  const unversioned = await watchChanges(service.home, path);
  commit({ 'web/a.txt': 'one\n' });
  expect(await unversioned()).toEqual(NOTHING);
  const subfolder = await watchChanges(service.home, join(path, 'web'));
  write({ 'b.txt': 'two\n' });
  expect(await subfolder()).toEqual(NOTHING);
  const removed = await watchChanges(service.home, path);
  rmSync(path, { recursive: true });
  expect(await removed()).toEqual(NOTHING);
});

it('leaves nothing in the repository or the scratch folder', async () => {
  const { path, git, write, commit, service } = fixture();
  commit({ 'a.txt': 'one\n' });
  git('config', 'core.splitIndex', 'true');
  const state = () => [readdirSync(join(path, '.git'), { recursive: true }), readFileSync(join(path, '.git/index'))];
  const before = state();
  write({ 'b.txt': 'two\n' });
  const changes = await watchChanges(service.home, path);
  write({ 'a.txt': 'uno\n' });
  expect(await changes()).toEqual({ files: 1, added: 1, removed: 1 });
  expect(state()).toEqual(before);
  expect(readdirSync(join(service.home.run, 'scratch'))).toEqual([]);
});
