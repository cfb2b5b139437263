// The progress message and its Stop button, on a phone whose app shows no rich message. Through the real processes.
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { shell } from '../../support/fakes/agent.ts';
import { showsProgress } from '../../support/fakes/telegram.ts';

let bridge: Bridge;
beforeAll(async () => {
  bridge = await startBridge({ showsRich: false });
});
afterEach(async () => {
  await bridge.settled();
  await bridge.until('the progress to be deleted', () => !bridge.tg.progress().length);
});
afterAll(() => bridge.close());

function begin(...steps) {
  const owner = bridge.person({ thread: bridge.tg.createTopic('Work') });
  const task = bridge.agent.script(steps);
  owner.say(task.prompt);
  return { owner, task };
}

it('lets the phone write while the words of a task show', async () => {
  const { owner, task } = begin({ say: 'Looking. ' }, { wait: true });
  await bridge.until('the first words', () => bridge.tg.shown.some(({ text }) => text.includes('Looking.')));
  owner.say('/stop');
  expect((await task.event('end')).stopReason).toBe('cancelled');
});

it('gives a silent task a Stop button that stops it', async () => {
  const { owner, task } = begin({ wait: true });
  const progress = await owner.progress('Working');
  expect(progress.silent).toBe(true);
  owner.tap(progress, 'Stop');
  expect((await task.event('end')).stopReason).toBe('cancelled');
});

it('edits one message, and sends the answer as a new one that rings', async () => {
  const { owner, task } = begin({ say: 'One. ' }, { wait: true }, { say: 'Two. ' }, { wait: true });
  const progress = await owner.progress('One.');
  task.release();
  expect((await owner.progress('One. Two.')).id).toBe(progress.id);
  task.release();
  expect(await owner.sees('One. Two.')).toMatchObject({ silent: false, buttons: [] });
});

it('goes on below a card, which every app shows, and deletes what stood above it', async () => {
  const { owner, task } = begin({ say: 'Cleaning. ' }, { wait: true }, { ask: shell('rm a.txt') }, { wait: true });
  const above = await owner.progress('Cleaning.');
  task.release();
  const card = await owner.card('rm a.txt');
  expect(card.entities.map(({ type }) => type)).toEqual(expect.arrayContaining(['bold', 'pre']));
  owner.tap(card, 'Allow');
  await owner.sees('Allowed');
  await bridge.until('the old progress to go', () => above.deleted);
  expect((await owner.progress('Cleaning.')).id).toBeGreaterThan(card.id);
  task.release();
});

it('deletes progress that was still on its way when the answer came', async () => {
  let letGo: (() => void) | undefined;
  const hold = () => new Promise<void>((resolve) => (letGo = resolve));
  onTestFinished(bridge.tg.intercept((call) => showsProgress(call) && hold()));
  const { owner, task } = begin({ say: 'Quick. ' }, { wait: true });
  await bridge.until('the post', () => letGo);
  task.release();
  const answer = await owner.sees('Quick.');
  await bridge.settled();
  letGo?.();
  const isLate = ({ message }) => message?.id > answer.id && message.buttons.length;
  const late = await bridge.until('the late progress', () => bridge.tg.shown.find(isLate));
  await bridge.until('it to go', () => late.message.deleted);
});

it('deletes progress whose id was lost once its button is tapped', async () => {
  const restore = bridge.tg.intercept((call) => {
    if (!showsProgress(call)) return;
    call.loseAnswer = true;
    restore();
  });
  const { owner, task } = begin({ say: 'Unheard. ' }, { wait: true });
  const lost = await owner.progress('Unheard.');
  task.release();
  await owner.sees('Unheard.');
  owner.tap(lost, 'Stop');
  await bridge.until('it to go', () => lost.deleted);
});

it.each(['channel-telegram', 'gateway', 'agent-runner'])('deletes it after a crash of the %s', async (service) => {
  const { owner, task } = begin({ say: 'Halfway. ' }, { wait: true });
  const progress = await owner.progress('Halfway.');
  const known = bridge.db().prepare('SELECT 1 FROM runs WHERE preview = ?');
  await bridge.until('the gateway to know the message', () => known.get(`${progress.id}`));
  await bridge.kill(service);
  task.release();
  await bridge.until('the progress to go', () => progress.deleted);
});

it('sends a table and a heading that such an app can show, with rich messages turned off', async () => {
  const answer = { say: '# Sizes\n\n| a | b |\n|-|-|\n| 1 | 2 |' };
  await begin(answer).owner.sees('not supported');
  await bridge.settled();
  bridge.configure({ telegram: { richMessages: false } });
  await bridge.restart();
  const { text, entities } = await begin(answer).owner.sees('Sizes');
  expect([text, entities.map(({ type }) => type)]).toEqual(['Sizes\n\na  b\n-  -\n1  2', ['bold', 'pre']]);
});
