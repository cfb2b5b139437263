// What real Claude Code reports as its cost, and what the ledger makes of it.
import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { startModel } from '../../support/fakes/model.ts';
import { offline } from './claude.ts';
import { AGENTS, claudeFolder } from './install.ts';
import { CONSENT, close } from './rig.ts';

it.each(['acp', 'cli'])('over %s, counts a resumed session once, and lets its last turn finish', async (driver) => {
  const model = await startModel();
  const bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'claude-code', driver }],
    env: { ...offline(model), PATH: [claudeFolder(), process.env.PATH].join(delimiter) },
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
  async function runTask(answer, needsConsent = false) {
    bridge.owner.say(model.script([{ text: answer }]).prompt);
    if (needsConsent) bridge.owner.tap(await bridge.owner.card(CONSENT), 'Run');
    await bridge.owner.sees(answer);
  }

  await runTask('First answer.', driver === 'cli');
  const [firstCost] = column('SELECT amount FROM spending');
  bridge.configure({ limits: { dailyCost: 1.5 * firstCost } });
  await bridge.restart();
  await runTask('Second answer.');
  await bridge.owner.card('Daily cost limit reached');
  expect(column('SELECT state FROM runs')).toEqual(['done', 'done']);
  expect(column('SELECT amount FROM spending')[0]).toBeCloseTo(column('SELECT amount FROM sessionCosts')[0], 9);
});
