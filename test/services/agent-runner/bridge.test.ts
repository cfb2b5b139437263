// Restarts and stops as a person meets them in the chat.
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { shell } from '../../support/fakes/agent.ts';
import type { Person } from '../../support/person.ts';
import { isAlive } from './processes.ts';

let bridge: Bridge;
let owner: Person;
beforeAll(async () => {
  bridge = await startBridge();
});
afterAll(() => bridge.close());
beforeEach(() => {
  owner = bridge.person();
});

function send(steps) {
  const task = bridge.agent.script(steps);
  owner.say(task.prompt);
  return task;
}

it('a character whose bytes arrive apart reaches the chat whole', async () => {
  send([{ bytewise: '完了しました' }]);
  await owner.sees('完了しました');
  expect(JSON.stringify(bridge.tg.shown)).not.toContain('\ufffd');
});

it('a conversation outlasts two restarts, and one that the agent forgot starts afresh once', async () => {
  send([{ remember: '4171' }, { say: 'I will remember.' }]);
  await owner.sees('I will remember.');
  await bridge.restart();
  await bridge.restart();
  send([{ recall: true }]);
  await owner.sees('Recalled: 4171');

  bridge.agent.configure({ forgets: true });
  await bridge.kill('agent-runner');
  send([{ recall: true }, { remember: '52' }]);
  await owner.sees('starts afresh');
  await owner.sees('Recalled: nothing');
  const failing = send([{ error: { message: 'The session store was not found' } }]);
  await owner.card('failed');
  send([{ recall: true }]);
  await owner.sees('Recalled: 52');
  expect(failing.events('prompt')).toHaveLength(1);
  expect(bridge.tg.view(owner.chat).filter(({ text }) => text.includes('starts afresh'))).toHaveLength(1);
  bridge.agent.configure({});
});

it('a task that was killed during a tool call is reported, and does not carry on', async () => {
  const task = send([{ ask: shell('npm test') }, { hang: true }]);
  owner.tap(await owner.card('npm test'), 'Allow');
  const { who } = await task.event('hang');
  for (const name of ['gateway', 'channel-telegram', 'agent-runner']) await bridge.stop(name, 'SIGKILL');
  await bridge.restart();
  await owner.card('interrupted');
  owner.say('hello');
  await owner.sees('Noted.');
  expect(bridge.agent.events('prompt').at(-1).text).toBe('hello');
  await bridge.until('the old agent to end', () => !isAlive(who));
  expect(task.events('prompt')).toHaveLength(1);
});

it('after /stop, an agent that ignores cancel makes way for the next task', async () => {
  const task = send([{ hang: true }]);
  const { who } = await task.event('hang');
  owner.say('/stop');
  send([{ say: 'The next task ran.' }]);
  await owner.sees('The next task ran.');
  expect(isAlive(who)).toBe(false);
});
