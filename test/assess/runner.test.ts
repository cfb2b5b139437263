// Ignored files and agents' settings, through the real runner.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { readFork } from '../../services/agent-runner/forks/record.ts';
import { newForkKey } from '../../shared/forks.ts';
import { edit, shell } from '../fakes/agent.ts';
import { startRunner } from '../runner/rig.ts';

const files = { '.gitignore': 'deploy_key\n', deploy_key: 'plum\n', 'README.md': 'Shop\n' };
const runner = await startRunner({ workspaces: { shop: { files } } });
afterAll(runner.close);

async function riskOf(call) {
  const run = runner.start([{ ask: call }]);
  const { request } = await run.fact('permission');
  await run.cancel();
  await run.ended();
  return request.risk;
}

it('asks before an ignored file is read, or the settings of another agent are changed', async () => {
  expect(await riskOf(shell('cat README.md'))).toBe('read');
  expect(await riskOf(shell('cat deploy_key'))).toBe('high');
  expect(await riskOf(edit(join(runner.path(), 'kilo.json'), '{}'))).toBe('high');
});

it('exports an ignored file only on a confirmed order', async () => {
  const order = { type: 'export', workspace: 'shop', path: 'deploy_key' };
  expect(await runner.order(order)).toEqual({ type: 'ignored', path: 'deploy_key' });
  const { files } = await runner.order({ ...order, confirmed: true });
  expect(readFileSync(files[0].path, 'utf8')).toBe('plum\n');
});

it("holds a fork to the repository's own excludes", async () => {
  const workspace = newForkKey('shop');
  expect(await runner.order({ type: 'fork.open', workspace })).not.toMatchObject({ type: 'failed' });
  writeFileSync(join(runner.path(), '.git/info/exclude'), 'mine\n');
  writeFileSync(join(readFork(runner.home, workspace).top, 'mine'), 'plum\n');
  expect(await runner.order({ type: 'export', workspace, path: 'mine' })).toEqual({ type: 'ignored', path: 'mine' });
  expect((await runner.order({ type: 'export', workspace, path: 'README.md' })).type).toBe('text');
});

it('compares with the revision that a diff order names', async () => {
  const result = await runner.order({ type: 'diff', workspace: 'shop', against: 'no-such-branch' });
  expect(result).toEqual({ type: 'failed', text: expect.stringContaining('no-such-branch') });
});
