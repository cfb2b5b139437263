// Follow-ups that were queued behind a task whose card then expired.
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { shell } from '../support/fakes/agent.ts';

let clock;
let bridge;
let owner;
let first;
let followUp;
beforeEach(async () => {
  clock = createClock();
  bridge = await startBridge({ config: { limits: { cardMinutes: 5 } }, env: clock.env });
  owner = bridge.owner;
  first = bridge.agent.script([{ once: [{ ask: shell('rm a') }] }, { say: 'First done.' }]);
  followUp = bridge.agent.script([{ say: 'Follow-up done.' }]);
  owner.say(first.prompt);
  await owner.card('rm a');
  owner.say(followUp.prompt);
  await owner.sees('number 1');
});
afterEach(async () => {
  await bridge.close();
  clock.remove();
});

const prompts = () => bridge.agent.events('prompt').map(({ script }) => script ?? 'other');
const topicShows = (glyph) =>
  bridge.until(glyph, () =>
    bridge.tg
      .topics()
      .find(({ id }) => id === owner.thread)
      .name.startsWith(glyph),
  );

/** Lets the card expire, and has another session use the workspace meanwhile. */
async function expire() {
  clock.set(6 * 60_000);
  const elsewhere = bridge.person();
  elsewhere.say('something else');
  const paused = await owner.card('1 queued message in this session will wait');
  await elsewhere.sees('Noted.');
  await topicShows('⏸');
  expect(followUp.events()).toEqual([]);
  return paused;
}

it('holds them over a restart and a /stop, and runs them after the resumed task', async () => {
  const paused = await expire();
  await bridge.restart();
  owner.say('/stop');
  await owner.sees('Nothing is running');
  owner.say('/status');
  await owner.sees(': paused');
  owner.tap(paused, 'Resume');
  await owner.sees('Follow-up done.');
  expect(prompts()).toEqual(['t1', 'other', 't1', 't2']);
  await topicShows('✅');
});

it('runs them, in order, once the session gets a new message', async () => {
  await expire();
  owner.say('never mind');
  await owner.sees('Noted.');
  expect(prompts()).toEqual(['t1', 'other', 't2', 'other']);
});

it('still shows the task as paused when they are removed', async () => {
  await expire();
  owner.say('/queue');
  owner.tap(await owner.card('1 task waiting'), 'Remove');
  await owner.sees('was removed');
  owner.say('/status');
  await owner.sees(': paused');
});

it('goes on with them after /stop', async () => {
  owner.say('/stop');
  await owner.sees('Follow-up done.');
});
