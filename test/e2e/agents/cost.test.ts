// What real Claude Code reports as its cost, and what the ledger makes of it.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { startModel } from '../../support/fakes/model.ts';
import { offline } from './claude.ts';
import { AGENTS } from './install.ts';
import { close } from './rig.ts';

it('counts a resumed session once, and lets the turn that reaches the limit finish', async () => {
  const model = await startModel();
  const bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'claude-code' }],
    env: offline(model),
    prepare(home) {
      symlinkSync(AGENTS, home.agents);
      mkdirSync(join(home.user, '.claude'));
    },
  });
  onTestFinished(async () => {
    await close(bridge);
    await model.close();
  });
  const column = (query) => bridge.db().prepare(query).pluck().all();
  async function runTask(answer) {
    bridge.owner.say(model.script([{ text: answer }]).prompt);
    await bridge.owner.sees(answer);
  }

  await runTask('First answer.');
  const [firstCost] = column('SELECT amount FROM spending');
  bridge.configure({ limits: { dailyCost: 1.5 * firstCost } });
  await bridge.restart();
  await runTask('Second answer.');
  await bridge.owner.card('Daily cost limit reached');
  expect(column('SELECT state FROM runs')).toEqual(['done', 'done']);
  expect(column('SELECT amount FROM spending')[0]).toBeCloseTo(column('SELECT amount FROM sessionCosts')[0], 9);
});
