import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';

let bridge;
let owner;
beforeAll(async () => {
  bridge = await startBridge();
  owner = bridge.owner;
  owner.say('hello');
  await owner.sees('Noted.');
});
afterAll(() => bridge.close());

const drained = () => bridge.until('an empty outbox', () => !bridge.db().prepare('SELECT 1 FROM outbox').get());
const copiesOf = (text) => bridge.tg.view(owner.chat).filter((message) => message.text.includes(text)).length;

/** A task that waits on a card, with a second one queued behind it. */
async function openWork(name) {
  const asking = bridge.agent.script([{ ask: shell('rm a') }, { say: `${name} first` }]);
  const queued = bridge.agent.script([{ say: `${name} second` }]);
  owner.say(asking.prompt);
  const card = await owner.card('rm a');
  owner.say(queued.prompt);
  await owner.sees('number 1');
  await drained();
  return { asking, queued, card };
}

describe.each(['gateway', 'channel-telegram'])('when %s is killed', (service) => {
  it('loses no card, tap, message or answer, and repeats none', async () => {
    const { asking, queued, card } = await openWork(service);
    await bridge.stop(service, 'SIGKILL');
    const late = bridge.agent.script([{ say: `${service} third` }]);
    owner.tap(card, 'Allow');
    owner.say(late.prompt);
    await bridge.start(service);
    await owner.sees(`${service} third`);
    await drained();
    expect(asking.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
    expect([asking, queued, late].map((task) => task.events('prompt').length)).toEqual([1, 1, 1]);
    expect(['first', 'second', 'third'].map((word) => copiesOf(`${service} ${word}`))).toEqual([1, 1, 1]);
  });
});

describe('when the runner is killed', () => {
  it('offers Retry, voids the card and goes on with the queue', async () => {
    const { asking, queued, card } = await openWork('runner');
    await bridge.kill('agent-runner');
    const offer = await owner.card('interrupted');
    await owner.sees('runner second');
    owner.tap(card, 'Allow');
    expect([asking.events('prompt').length, queued.events('prompt').length]).toEqual([1, 1]);

    owner.tap(offer, 'Retry');
    owner.tap(offer, 'Retry');
    owner.tap(await owner.card('Run this command?'), 'Reject');
    await owner.sees('runner first');
    const [first, ...retries] = asking.events('prompt');
    expect(retries).toMatchObject([{ sessionId: first.sessionId, text: expect.stringContaining('was interrupted') }]);
    expect(asking.events('outcome').map(({ outcome }) => outcome)).not.toContain('allow_once');
  });

  it('never gives the next runner a start that this one may have had', async () => {
    await drained();
    process.kill(bridge.pid('agent-runner'), 'SIGSTOP');
    const task = bridge.agent.script([{ say: 'Only on Retry.' }]);
    const started = bridge.audit('run.started').length;
    owner.say(task.prompt);
    await bridge.until('the start', () => bridge.audit('run.started').length > started);
    // It leaves only after its commit, but before the gateway hears the next message.
    owner.say('/status');
    await owner.sees('running');
    await bridge.kill('agent-runner');
    await owner.card('interrupted');
    expect(task.events('prompt')).toEqual([]);
  });

  it('runs a task that came while it was down, without calling it interrupted', async () => {
    await drained();
    await bridge.stop('agent-runner', 'SIGKILL');
    const task = bridge.agent.script([{ say: 'Came through.' }]);
    const started = bridge.audit('run.queued').length;
    owner.say(task.prompt);
    await bridge.until('the task to be taken', () => bridge.audit('run.queued').length > started);
    await bridge.start('agent-runner');
    await owner.sees('Came through.');
    expect(owner.news().filter(({ text }) => text.includes('interrupted'))).toEqual([]);
  });
});

it('joins a paste whose pieces arrive on either side of a crash of the gateway', async () => {
  const task = bridge.agent.script([{ say: 'Pasted.' }]);
  const opening = `${task.prompt} `.padEnd(4096, 'x');
  // Its timer is held back until the crash, which on a busy machine may take longer than the wait for a piece.
  bridge.alter("CREATE TRIGGER held BEFORE INSERT ON timers WHEN NEW.kind = 'inbox' BEGIN SELECT RAISE(IGNORE); END");
  owner.say(opening);
  const { dueAt } = await bridge.until('the first piece', () =>
    bridge.db().prepare('SELECT dueAt FROM pendingMessages').get(),
  );
  await bridge.stop('gateway', 'SIGKILL');
  bridge.alter("DROP TRIGGER held; INSERT INTO timers SELECT 'inbox', seq, dueAt FROM pendingMessages");
  owner.say('the rest');
  await bridge.until('its wait to have run out', () => Date.now() > dueAt);
  await bridge.start('gateway');
  await owner.sees('Pasted.');
  expect(task.events('prompt').map(({ text }) => text)).toEqual([`${opening}\nthe rest`]);
});

it("keeps only a prompt's title in the clear, and nothing more of it once its run is done", async () => {
  const task = bridge.agent.script([{ wait: true }, { say: 'Sealed.' }]);
  const title = task.prompt.padEnd(39, ' and so on');
  owner.say(`${title} plaintextmarker`);
  await task.event('wait');
  for (const suffix of ['', '-wal'])
    expect(readFileSync(bridge.home.database + suffix, 'latin1')).not.toContain('plaintextmarker');
  task.release();
  await owner.sees('Sealed.');
  expect(bridge.db().prepare("SELECT task FROM runs WHERE state = 'done' AND task IS NOT NULL").all()).toEqual([]);
});

it('starts with a new key when approval.key is gone, and runs nothing sealed under the old one', async () => {
  const { queued } = await openWork('key');
  for (const name of ['gateway', 'agent-runner', 'channel-telegram']) await bridge.stop(name, 'SIGKILL');
  rmSync(join(bridge.home.secrets, 'approval.key'));
  await bridge.restart();
  owner.say('hello again');
  await owner.sees('Noted.');
  expect(bridge.audit('key.changed')).toHaveLength(1);
  expect(queued.events('prompt')).toEqual([]);
});
