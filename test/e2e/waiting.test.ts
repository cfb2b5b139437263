import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { shell } from '../support/fakes/agent.ts';

let clock;
let minutesAhead;
let bridge;
let owner;
beforeEach(async () => {
  clock = createClock();
  minutesAhead = 0;
  bridge = await startBridge({ config: { limits: { cardMinutes: 5 } }, env: clock.env });
  owner = bridge.owner;
});
afterEach(async () => {
  await bridge.close();
  clock.remove();
});

function pass(minutes) {
  minutesAhead += minutes;
  clock.set(minutesAhead * 60_000);
  // Any commit makes the gateway look at its clock.
  bridge.tg.say('/grants');
}

it('reminds once, parks the task at expiry, frees the workspace, and asks again on Resume', async () => {
  const task = bridge.agent.script([{ ask: shell('rm a') }, { say: 'Finished.' }]);
  owner.say(task.prompt);
  const expired = await owner.card('rm a');
  pass(4);
  await owner.sees('still waiting');
  pass(1);
  const parked = await owner.card('paused');
  expect(parked.id).toBe(expired.id);
  expect(owner.news().filter(({ text }) => text.includes('still waiting'))).toHaveLength(1);
  expect((await task.event('outcome')).outcome).toBe('cancelled');
  owner.say('another task');
  await owner.sees('Noted.');

  owner.tap(parked, 'Resume');
  const again = await owner.card('Run this command?');
  const [first, resumed] = task.events('prompt');
  expect(resumed.sessionId).toBe(first.sessionId);
  expect(resumed.text).toContain('neither allowed nor rejected');

  owner.tap(expired, 'Allow');
  await bridge.until('the reason', () =>
    bridge.tg.shown.some(({ kind, text }) => kind === 'toast' && /expired/.test(text)),
  );
  expect(task.events('outcome')).toHaveLength(1);
  owner.tap(again, 'Allow');
  await owner.sees('Finished.');
  owner.say('/retry');
  await owner.sees('nothing to retry');
});

it('ends the wait for an unanswered question in plain sight', async () => {
  const task = bridge.agent.script([{ question: { text: 'Which?', options: ['a', 'b'] } }]);
  owner.say(task.prompt);
  await owner.card('Which?');
  pass(5);
  await owner.card(/Which\?.*paused/s);
  expect((await task.event('answer')).answer.action).not.toBe('accept');
});

it('confirms a task that arrives late, and runs it once', async () => {
  const task = bridge.agent.script([{ say: 'Late but done.' }]);
  owner.say(task.prompt, { date: Math.floor(Date.now() / 1000) - 3 * 3600 });
  const card = await owner.card('3 h ago');
  expect(task.events('prompt')).toEqual([]);
  owner.tap(card, 'Run');
  owner.tap(card, 'Run');
  await owner.sees('Late but done.');
  expect(task.events('prompt')).toHaveLength(1);
});
