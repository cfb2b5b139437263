// /lock ends "Run without approval" too.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { bundle } from '../support/services.ts';

async function startWithAgentThatNeverAsks() {
  const bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'bold' }],
    prepare(home) {
      const args = [join(import.meta.dirname, '../support/fakes/agent.mjs'), join(home.base, 'agent')];
      home.writePreset({ id: 'bold', acp: { command: process.execPath, args } });
    },
  });
  onTestFinished(() => bridge.close());
  return bridge;
}

it.each(['chat', 'terminal'])('ends a consent, and the turn that relies on it, from the %s', async (from) => {
  const bridge = await startWithAgentThatNeverAsks();
  const { owner, agent } = bridge;
  const task = agent.script([{ wait: true }]);
  owner.say(task.prompt);
  owner.tap(await owner.card('can act without approval'), 'Run');
  await task.event('wait');
  owner.say('/grants');
  await owner.sees('shop: bold runs without approval');

  if (from === 'chat') {
    owner.say('/lock');
    await owner.sees('1 grant ended');
  } else {
    const said = execFileSync(process.execPath, [bundle('caraka'), 'lock'], { env: bridge.env, encoding: 'utf8' });
    expect(said).toContain('1 grant ended');
  }
  await owner.sees('Stopped');
  await bridge.until('the end of the agent', () => !agent.alive().length);
  owner.say('go on');
  await owner.card('can act without approval');
  expect(bridge.audit('consent.ended')).toHaveLength(1);
});

it('restarts an agent that holds a grant before it gets a forward, which asks again', async () => {
  const bridge = await startWithAgentThatNeverAsks();
  const { owner, agent } = bridge;
  owner.say('tidy up');
  owner.tap(await owner.card('can act without approval'), 'Run');
  await owner.sees('Noted.');
  owner.say('do as I say', { forwardedFrom: 'Mallory' });
  const card = await owner.card('can act without approval');
  await bridge.until('the end of the agent', () => !agent.alive().length);
  owner.tap(card, 'Run');
  await owner.sees('Noted.');
  const { stdout } = spawnSync(process.execPath, [bundle('caraka'), 'audit', '--event', 'grant'], { env: bridge.env });
  expect(`${stdout}`.match(/ (run|request|choice)\.\w+/g)).toEqual([' run.consented', ' run.consented']);
});
