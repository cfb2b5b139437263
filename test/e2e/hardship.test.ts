// What a laptop does to a bridge: it sleeps, its clock is corrected, and its disk fills.
import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync } from 'node:fs';
import { afterEach, beforeEach, expect, it, onTestFinished } from 'vitest';
import { readStatus, statusFile, writeStatus } from '../../shared/runtime/status.ts';
import { startBridge } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { shell } from '../support/fakes/agent.ts';
import { hasTools } from '../support/tools.ts';

const MINUTE = 60_000;

let clock;
let bridge;
let owner;
beforeEach(async () => {
  clock = createClock();
  // A full disk sends no signal, unlike the limit that stands in for it below.
  const unsignalled = `data:text/javascript,process.on('SIGXFSZ',()=>{})`;
  bridge = await startBridge({
    env: { ...clock.env, NODE_OPTIONS: `${clock.env.NODE_OPTIONS} --import "${unsignalled}"` },
  });
  owner = bridge.owner;
});
afterEach(async () => {
  await bridge.close();
  clock.remove();
});

async function openWindow(duration) {
  owner.say(`/yolo ${duration}`);
  owner.tap(await owner.card('no sandbox'), 'Grant');
  await owner.sees('granted ordinary work');
}

it('honours neither a card nor a window that ran out while the machine slept', async () => {
  await openWindow('10m');
  const task = bridge.agent.script([{ ask: shell('rm a') }]);
  owner.say(task.prompt);
  const card = await owner.card('rm a');
  clock.set(11 * MINUTE);
  owner.tap(card, 'Allow');
  await owner.card('paused');
  await owner.sees('has ended');
  expect((await task.event('outcome')).outcome).toBe('cancelled');
});

it('does not stretch a window, or cut a card short, when the clock is set back', async () => {
  await openWindow('2s');
  clock.set(-60 * MINUTE);
  const task = bridge.agent.script([{ ask: shell('rm b') }, { say: 'Finished.' }]);
  bridge.tg.say(task.prompt, { thread: owner.thread });
  const card = await owner.card('rm b');
  await owner.sees('has ended');
  owner.tap(card, 'Allow');
  await owner.sees('Finished.');
});

// Past a service's limit on file size, its writes fail as on a full disk.
const limitFiles = (name, bytes) => execFileSync('prlimit', ['--pid', `${bridge.pid(name)}`, `--fsize=${bytes}:`]);
const onFullDisk = it.runIf(hasTools('prlimit'));

onFullDisk('allows and acknowledges nothing that it cannot record, and recovers', async () => {
  const task = bridge.agent.script([{ ask: shell('rm c') }, { say: 'Recorded.' }]);
  const next = bridge.agent.script([{ say: 'Not lost.' }]);
  owner.say(task.prompt);
  const card = await owner.card('rm c');
  await bridge.until('an empty outbox', () => !bridge.db().prepare('SELECT 1 FROM outbox').get());
  await bridge.until('the next poll', bridge.tg.updates.polling);
  const rows = bridge.audit().length;

  limitFiles('gateway', 0);
  const tapped = bridge.tg.calls.length;
  owner.tap(card, 'Allow');
  owner.say(next.prompt);
  await expect(bridge.until('an allow', () => task.events('outcome')[0], { timeoutMs: 1500 })).rejects.toThrow(
    'Gave up',
  );
  expect(bridge.audit()).toHaveLength(rows);
  expect(bridge.tg.calls.slice(tapped).filter(({ method }) => method === 'getUpdates')).toEqual([]);

  limitFiles('gateway', 'unlimited');
  await owner.sees('Not lost.');
  expect(task.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
  expect(next.events('prompt')).toHaveLength(1);
  expect(bridge.health('gateway')).toMatchObject({ state: 'ready', restarts: 0 });
});

onFullDisk.each([
  ['agent-runner', 200_000],
  ['channel-telegram', 110_000],
])('delivers a long answer although %s has no room for it', async (name, chars) => {
  const answer = `${name} ${'word '.repeat(chars / 5)}end`;
  limitFiles(name, 50_000);
  owner.say(bridge.agent.script([{ say: answer }]).prompt);
  await bridge.until('the whole answer', () => owner.news().some(({ file }) => `${file?.bytes}`.includes(answer)));
  limitFiles(name, 'unlimited');
});

onFullDisk('says what is wrong as soon as there is room to say it', async () => {
  const written = () => statSync(bridge.home.run).mtimeMs;
  const before = written();
  limitFiles('channel-telegram', 0);
  onTestFinished(bridge.tg.conflict());
  await bridge.until('a write to fail', () => written() > before);
  limitFiles('channel-telegram', 'unlimited');
  await bridge.until('the status', () => bridge.health('channel-telegram')?.state === 'degraded');
});

it('writes a status over the old one when no new file can be made', () => {
  const status = { name: 'cramped', state: 'degraded', problem: 'The disk is full.' };
  writeStatus(bridge.home, status);
  mkdirSync(`${statusFile(bridge.home, 'cramped')}.${process.pid}.tmp`);
  writeStatus(bridge.home, { name: 'cramped', state: 'ready' });
  expect(readStatus(bridge.home, 'cramped')).toEqual({ name: 'cramped', state: 'ready' });
});

it('prunes what is finished and old, but neither the audit log nor a session that may still be wanted', async () => {
  const count = (table) => bridge.db().prepare(`SELECT count(*) FROM ${table}`).pluck().get();
  async function ageBy(days) {
    const due = bridge.db().prepare("SELECT dueAt FROM timers WHERE kind = 'prune'").pluck();
    const before = due.get();
    clock.set(days * 24 * 60 * MINUTE);
    // Any commit makes the gateway look at the clock.
    await bridge.kill('channel-telegram');
    await bridge.until('the pruning', () => due.get() > before);
  }
  owner.say(bridge.agent.script([{ ask: shell('rm d') }, { say: 'Finished.' }]).prompt);
  owner.tap(await owner.card('rm d'), 'Allow');
  await owner.sees('Finished.');
  await bridge.settled();
  expect(['runs', 'sessions', 'choices'].map(count)).toEqual([1, 1, 1]);
  const rows = count('audit');
  await ageBy(2);
  await ageBy(100);
  expect(['runs', 'sessions'].map(count)).toEqual([0, 1]);
  await ageBy(400);
  expect(['sessions', 'choices'].map(count)).toEqual([0, 0]);
  expect(count('audit')).toBeGreaterThan(rows);
});
