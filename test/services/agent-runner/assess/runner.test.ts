// Ignored files and agents' settings, through the real runner.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { readFork } from '../../../../services/agent-runner/workspaces/fork-record.ts';
import { newForkKey } from '../../../../shared/base/forks.ts';
import { blobText } from '../../../support/blobs.ts';
import { edit, shell } from '../../../support/fakes/agent.ts';
import { startRunner } from '../rig.ts';

const SECRET = 'Zq7Lm2Vx9Kd4Tb8Wn3Hs';
const files = { '.gitignore': 'deploy_key\n', deploy_key: 'plum\n', 'README.md': 'Shop\n' };
const runner = await startRunner({ workspaces: { shop: { files } }, env: { SHOP_TOKEN: SECRET } });
afterAll(runner.close);

async function requestFor(call) {
  const run = runner.start([{ ask: call }]);
  const { request } = await run.fact('permission');
  await run.cancel();
  await run.ended();
  return request;
}
const riskOf = async (call) => (await requestFor(call)).risk;

it('asks before an ignored file is read, or the settings of another agent are changed', async () => {
  expect(await riskOf(shell('cat README.md'))).toBe('read');
  expect(await riskOf(shell('cat deploy_key'))).toBe('dangerous');
  expect(await riskOf(edit(join(runner.path(), 'kilo.json'), '{}'))).toBe('dangerous');
});

it('shows no start of a secret where the reason on a card is cut', async () => {
  const { reason } = await requestFor(shell(`cat /${'a'.repeat(65)}/${SECRET}/notes.txt`));
  expect(reason).toContain('/[redacted]/');
  expect(reason).not.toContain(SECRET.slice(0, 4));
});

it('exports an ignored file only on a confirmed order', async () => {
  const order = { type: 'export', workspace: 'shop', path: 'deploy_key' };
  expect(await runner.order(order)).toEqual({ type: 'ignored', path: 'deploy_key' });
  const { files } = await runner.order({ ...order, confirmed: true });
  expect(blobText(runner.home, files[0].blob)).toBe('plum\n');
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
