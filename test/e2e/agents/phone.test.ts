// A whole task from a phone, on real Claude Code with a temporary home, a made-up key and a scripted model on loopback.
import { EventEmitter, once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { startModel } from '../../support/fakes/model.ts';
import { offline } from './claude.ts';
import { AGENTS } from './install.ts';
import { close, patiently } from './rig.ts';

it('runs a task from the main view, which is steered and then stopped with its button', async () => {
  const model = await startModel();
  const bridge = await startBridge({
    appTopics: true,
    workspaces: [{ slug: 'shop', agent: 'claude-code', files: { 'cart.js': 'total()\n', 'tax.js': 'rate()\n' } }],
    env: offline(model),
    prepare: (home) => symlinkSync(AGENTS, home.agents),
  });
  onTestFinished(async () => {
    await close(bridge);
    await model.close();
  });
  const { owner, tg } = bridge;
  const read = (name) => ({ tool: 'Read', input: { file_path: join(bridge.workspaces[0].path, name) } });
  const modelSees = (words) =>
    patiently(bridge)(`the model to see ${words}`, () =>
      model.requests.some(({ tools, messages }) => tools?.length && JSON.stringify(messages).includes(words)),
    );

  const gate = new EventEmitter();
  const task = model.script([
    { text: 'I will read the cart first.', ...read('cart.js') },
    { ...read('cart.js'), after: once(gate, 'steered') },
  ]);
  const { thread } = owner.say(`Fix the cart total ${task.prompt}`);
  await modelSees('total()');
  // Progress holds the last word back, since that could be the start of a secret.
  expect(await owner.progress('I will read the cart')).toMatchObject({ thread, silent: true });

  const correction = model.script([
    { text: 'Turning to the tax.', ...read('tax.js') },
    { text: 'Too late.', after: once(gate, 'never') },
  ]);
  owner.say(`/steer The fault is in the tax ${correction.prompt}`);
  await bridge.until('the agent to take the words', () => bridge.audit('run.steered').length);
  gate.emit('steered');
  await modelSees('The fault is in the tax');
  await modelSees('rate()');

  owner.tap(await owner.progress('Turning to'), 'Stop');
  expect((await owner.sees('Stopped')).thread).toBe(thread);
  await bridge.settled();
  await bridge.until('the progress to be deleted', () => !tg.progress().length);

  expect(bridge.audit('run.started')).toHaveLength(1);
  expect(tg.topics().map(({ name }) => name)).toEqual([expect.stringContaining('shop · Fix the cart total')]);
  expect(tg.calls.filter(({ method }) => /createForumTopic|Draft/.test(method))).toEqual([]);
});
