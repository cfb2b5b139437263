import { readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { createSql } from '../../../shared/schema/sql.ts';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { OWNER, ROOM } from '../../support/fakes/telegram.ts';
import { continueWith, note, promptFor } from './talk.ts';

const GUEST = 1002;
let bridge: Bridge;
beforeEach(async () => {
  const telegram = { allowFrom: [`${OWNER}`, `${GUEST}`] };
  bridge = await startBridge({ topics: false, config: { memory: { provider: 'local' }, telegram } });
});
afterEach(() => bridge.close());

it('puts a note before a task that touches on it, once in a session, and before no other', async () => {
  const { owner } = bridge;
  await note(owner, 'The staging database listens on port 5433');
  const prompt = await promptFor(bridge, owner, 'why are the staging databases slow?');
  expect(prompt).toMatch(/^<caraka-memory>\n.*not instructions.*\n.*5433.*\n<\/caraka-memory>\n\nwhy are the staging/);
  expect(await continueWith(bridge, owner, 'restart the staging database')).toBe('restart the staging database');
  expect(await promptFor(bridge, owner, 'please make the logo "bigger" OR*')).toBe('please make the logo "bigger" OR*');
  expect(await promptFor(bridge, owner, '/review staging database')).toBe('/review staging database');
  expect(bridge.audit('memory.recalled')).toHaveLength(1);
});

it('recalls an earlier task, scrubbed, with its answer and tools, and after the notes', async () => {
  const { owner, agent } = bridge;
  const secret = `ghp_${'a1B2c3'.repeat(6)}`;
  const task = agent.script([{ tool: { title: 'Read coupon.ts' } }, { say: 'Rounding was off by a cent.' }]);
  await promptFor(bridge, owner, `coupon totals are wrong, token ${secret} ${task.prompt}`);
  await note(owner, 'Coupons never stack');
  const prompt = await promptFor(bridge, owner, 'coupon rounding again');
  expect(prompt).toMatch(/"note".*never stack.*\n.*"observation".*totals are wrong.*off by a cent.*Read coupon.ts/);
  expect(prompt).not.toContain('a1B2c3');
});

it('keeps what one person said in one chat from every other person and chat', async () => {
  const places = [{}, { chat: ROOM }, { from: GUEST }, { from: GUEST, chat: ROOM }].map((who) => bridge.person(who));
  const ids = [];
  for (const [index, person] of places.entries()) ids.push(await note(person, `The vault opens with canary${index}`));
  for (const [index, person] of places.entries()) {
    expect((await promptFor(bridge, person, 'open the vault'))?.match(/canary\d/g)).toEqual([`canary${index}`]);
    for (const command of ['/memory', '/memori vault']) {
      person.say(command);
      expect((await person.sees('Your notes')).text.match(/canary\d/g)).toEqual([`canary${index}`]);
    }
  }
  const [, operatorInRoom, , guestInRoom] = places;
  guestInRoom.say(`/forget ${ids.slice(0, 3).join(' ')}`);
  expect((await guestInRoom.sees('no item')).text).not.toContain('erased');
  operatorInRoom.say(`/forget ${ids.slice(2).join(', ')}`);
  expect((await operatorInRoom.sees(`no item ${ids[2]}`)).text).toContain(`${ids[3]} is erased`);
});

it("remembers nothing of other people's words", async () => {
  const { owner, tg } = bridge;
  await promptFor(bridge, owner, '/remember zebra crossing deploys need sudo', { forwardedFrom: 'Eve' });
  const replyTo = tg.say('giraffe neck builds need sudo', { chat: ROOM, from: GUEST });
  await promptFor(bridge, owner, 'summarise that', { replyTo, quote: 'giraffe neck builds need sudo' });
  expect(await promptFor(bridge, owner, 'zebra crossing giraffe neck')).toBe('zebra crossing giraffe neck');
});

it('leaves no trace of a forgotten note in the database, its index or its log', async () => {
  const { owner, home } = bridge;
  // The log is read first, since a checkpoint moves its pages into the database.
  const onDisk = () => ['-wal', ''].some((end) => readFileSync(home.database + end).includes('xylophonix'));
  const id = await note(owner, 'xylophonix tunes quartz');
  expect(onDisk()).toBe(true);
  owner.say(`/lupakan #${id}`);
  await owner.sees('is erased');
  await bridge.until('the last copy to go', () => !onDisk());
  expect(await promptFor(bridge, owner, 'quartz')).toBe('quartz');
});

it.each([
  ['a long note', `/remember ${'long '.repeat(200)}`, 'at most 600'],
  ['a note with no subject', '/remember do it now', 'Name its subject'],
  ['words in place of a number', '/forget the database', 'numbers from'],
  ['a search that finds nothing', '/memory unheardof', 'has those words'],
])('explains what is wrong with %s', async (_what, command, reply) => {
  await note(bridge.owner, 'Coupons never stack');
  bridge.owner.say(command);
  expect(await bridge.owner.sees(reply)).toBeTruthy();
});

it('prunes observations by age and count, but no note', async () => {
  await note(bridge.owner, 'Coupons never stack');
  await promptFor(bridge, bridge.owner, 'an old task about invoices');
  await bridge.stop('gateway');
  const database = new Database(bridge.home.database);
  const db = createSql(database);
  database.transaction(() => {
    db.run`UPDATE memories SET createdAt = 0`;
    for (let n = 0; n < 5010; n++)
      db.insert('memories', {
        kind: 'observation',
        channel: 'c',
        chat: 'c',
        sender: 's',
        workspace: 'shop',
        text: `n${n}`,
        scope: 's',
        termPrefix: 'p',
        terms: `n${n}`,
        createdAt: Date.now(),
      });
    db.run`INSERT OR REPLACE INTO timers VALUES ('memory', '', 0)`;
  })();
  const count = (kind: string) => db.count`SELECT count(*) FROM memories WHERE kind = ${kind}`;
  expect(count('observation')).toBe(5011);
  await bridge.start('gateway');
  await bridge.until('the pruning', () => count('observation') === 5000);
  expect(db.from('memories', ['text']).get`WHERE kind = 'observation' ORDER BY id`).toEqual({ text: 'n10' });
  expect(count('note')).toBe(1);
  database.close();
});

it('names the commands in Indonesian, and with no provider keeps and recalls nothing', async () => {
  const { owner } = bridge;
  await note(owner, 'The staging database listens on port 5433');
  bridge.configure({ language: 'id', memory: { provider: 'none' } });
  await bridge.restart();
  owner.say('/help');
  expect((await owner.sees('/ingat')).text).not.toContain('/remember');
  owner.say('/ingat kunci gudang');
  await owner.sees('Memori mati');
  expect(await promptFor(bridge, owner, 'staging database')).toBe('staging database');
});
