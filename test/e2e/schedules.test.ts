import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../support/bridge.ts';
import { edit } from '../support/fakes/agent.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';
import type { Person } from '../support/person.ts';

const GUEST = 1002;
/** Hours away both in Jakarta and in UTC, so that no schedule falls due by itself. */
const [TIME, JAKARTA_IN_UTC] = new Date().getUTCHours() < 12 ? ['22:00', '15:00'] : ['10:00', '03:00'];
let bridge: Bridge;
beforeEach(async () => {
  const telegram = { allowFrom: [`${OWNER}`, `${GUEST}`] };
  bridge = await startBridge({ topics: false, config: { timeZone: 'Asia/Jakarta', telegram } });
});
afterEach(() => bridge.close());

async function schedule(person: Person, words: string) {
  person.say(`/cron add ${words}`);
  person.tap(await person.card(), 'Schedule');
  return /remove (\d+)/.exec((await person.sees('ends it')).text)[1];
}

/** As if the machine had slept for a week. Returns the audit row that says what came of it. */
async function oversleep(id: string, sql = '') {
  const outcomes = () => bridge.audit().filter(({ event }) => /^schedule.(due|skipped)/.test(event));
  const before = outcomes().length;
  const dueAt = Date.now() - 7 * 86_400_000;
  bridge.alter(`UPDATE schedules SET dueAt = ${dueAt} WHERE id = ${id};
    UPDATE timers SET dueAt = ${dueAt} WHERE kind = 'schedule' AND subject = '${id}'; ${sql}`);
  // Any commit makes the gateway look at its clock.
  bridge.owner.say('/grants');
  return bridge.until('the schedule', () => outcomes()[before]);
}

const dueAt = (id: string) => bridge.db().prepare('SELECT dueAt FROM schedules WHERE id = ?').pluck().get(id);

it('shows the task and the next three times, and keeps the task sealed', async () => {
  const { owner, home } = bridge;
  owner.say(`/cron add daily ${TIME} audit the *wombat* files`);
  const card = await owner.card();
  expect(card.text).toMatch(new RegExp(`Asia/Jakarta.*(${TIME}.*){3}audit the \\*wombat\\* files`, 's'));
  owner.tap(card, 'Cancel');
  await owner.sees('Nothing was scheduled');
  const id = await schedule(owner, `daily ${TIME} audit the wombat files`);
  expect(new Date(dueAt(id)).toISOString()).toContain(`T${JAKARTA_IN_UTC}:00`);
  for (const end of ['', '-wal']) expect(readFileSync(home.database + end).includes('wombat')).toBe(false);

  const room = bridge.person({ chat: ROOM });
  room.say(`/cron remove ${id}`);
  await room.sees('Give the number');
  room.say('/cron');
  await room.sees('no schedules');
  owner.say('/cron list');
  expect((await owner.sees('wombat')).text).not.toMatch(/wombat.*wombat/s);
  owner.say(`/cron remove ${id}`);
  await owner.sees('is removed');
  expect(dueAt(id)).toBeUndefined();
});

it("is the operator's, and says what it cannot read", async () => {
  const guest = bridge.person({ from: GUEST });
  guest.say('/cron add every 2h test');
  await guest.sees('Only the operator');
  const replies = { 'soon test': 'can read', 'daily 25:00 test': 'never comes', 'every 2h': 'Put the task' };
  for (const [words, reply] of Object.entries(replies)) {
    bridge.owner.say(`/cron add ${words}`);
    await bridge.owner.sees(reply);
  }
  expect(bridge.audit('schedule.added')).toEqual([]);
});

it('runs once after sleep, asks inside a window, never piles up, and leaves the conversation where it was', async () => {
  const { owner, agent } = bridge;
  owner.say('hello');
  await owner.sees('Noted.');
  const task = agent.script([{ ask: edit('a.txt', 'a') }, { say: 'Swept.' }]);
  const id = await schedule(owner, `every 2h ${task.prompt}`);
  owner.say('/yolo 10m');
  owner.tap(await owner.card(), /Grant/);
  await bridge.until('the window', () => bridge.audit('trust.opened').length);

  expect((await oversleep(id)).event).toBe('schedule.due');
  const card = await owner.card('a.txt');
  expect(dueAt(id)).toBeGreaterThan(Date.now());
  expect((await oversleep(id)).detail).toContain('unfinished');
  owner.tap(card, 'Allow');
  await owner.sees('Swept.');
  owner.say('and again');
  await owner.sees('Noted.');
  const [first, scheduled, last, ...more] = agent.events('prompt');
  expect([scheduled.text, last.sessionId, more]).toEqual([task.prompt, first.sessionId, []]);
  expect(scheduled.sessionId).not.toBe(first.sessionId);
});

it('has a topic of its own where there are topics, and stops when its room is no longer served', async () => {
  const { owner, tg } = bridge;
  tg.setChat(ROOM, { forum: true, admin: true });
  bridge.configure({ telegram: { topics: true } });
  await bridge.restart();
  const room = bridge.person({ chat: ROOM });
  const id = await schedule(room, `daily ${TIME} report`);
  await oversleep(id);
  expect((await room.sees('Noted.')).thread).toBeTruthy();

  bridge.configure({ timeZone: 'UTC', telegram: { allowChats: [] } });
  await bridge.kill('gateway');
  expect(new Date(dueAt(id)).toISOString()).toContain(`T${TIME}:00`);
  expect((await oversleep(id)).detail).toContain('not served');
  owner.say('/cron list');
  await owner.sees('Does not run');
});

it('does not make up for a time before a restore, nor run for a former operator', async () => {
  const id = await schedule(bridge.owner, 'every 2h sweep');
  const restored = `INSERT INTO settings VALUES ('restoredAt', '${Date.now()}')`;
  expect((await oversleep(id, restored)).detail).toContain('restore');
  bridge.configure({ telegram: { allowFrom: [`${GUEST}`, `${OWNER}`] } });
  await bridge.kill('gateway');
  expect((await oversleep(id)).detail).toContain('not served');
});
