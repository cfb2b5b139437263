import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { COMMANDS } from '../support/commands.ts';
import { edit, shell } from '../support/fakes/agent.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';

const [COLLEAGUE, READER, STRANGER] = [1002, 1003, 6666];
const [NEW_ROOM, QUIET_ROOM] = [-1002000000002, -1002000000003];

let bridge;
let mention;
beforeEach(async () => {
  const telegram = {
    allowFrom: [OWNER, COLLEAGUE, READER],
    allowChats: [ROOM, QUIET_ROOM],
    modes: { [READER]: 'read-only', [QUIET_ROOM]: 'read-only', [OWNER]: 'assisted' },
  };
  bridge = await startBridge({ config: { telegram, memory: { provider: 'local' } } });
  mention = `@${bridge.tg.bot.username}`;
});
afterEach(() => bridge.close());

function give(person, steps) {
  const task = bridge.agent.script([...steps, { say: 'Finished.' }]);
  person.say(`${mention} ${task.prompt}`);
  return task;
}

/** In a room, a preview is a message too, and may hold the whole answer while its run goes on. */
async function finish(person) {
  await person.sees('Finished.');
  await bridge.settled();
}

it('gives a flood of strangers no reply and a bounded record', async () => {
  for (let n = 0; n < 60; n++) bridge.tg.say('hello', { from: STRANGER + n });
  bridge.owner.say('/help');
  await bridge.owner.sees('/stop');
  expect(bridge.audit('stranger.refused')).toHaveLength(20);
  expect(bridge.db().prepare('SELECT count(*) FROM seen').pluck().get()).toBeLessThan(30);
  expect(bridge.tg.shown.filter(({ chat }) => chat >= STRANGER)).toEqual([]);
});

it('serves a room only once the operator has confirmed it in their own chat', async () => {
  const member = bridge.person({ from: COLLEAGUE, chat: NEW_ROOM });
  const early = give(member, []);
  give(member, []);
  const card = await bridge.owner.card('Every member will see cards, paths and output');
  expect(bridge.tg.view(NEW_ROOM)).toEqual([]);
  bridge.owner.tap(card, 'Serve');
  await member.sees('now serves this group');
  await member.sees(/privacy/i);
  give(member, []);
  await finish(member);
  expect(early.events('prompt')).toEqual([]);
  expect(bridge.db().prepare("SELECT count(*) FROM choices WHERE kind = 'room'").pluck().get()).toBe(1);
  member.say('/status');
  await member.sees(/privacy/i);
});

it('stops serving a room, and its tasks, when the operator takes that back', async () => {
  const member = bridge.person({ from: COLLEAGUE, chat: NEW_ROOM });
  give(member, []);
  bridge.owner.tap(await bridge.owner.card('Serve the group'), 'Serve');
  await member.sees('now serves this group');
  const running = give(member, [{ ask: shell('rm a') }]);
  const request = await member.card('rm a');
  const waiting = give(member, []);
  await member.sees('number 1');
  const elsewhere = bridge.person({ from: OWNER, chat: ROOM });
  elsewhere.say('/groups');
  await elsewhere.sees('No group was added');

  bridge.owner.say('/groups');
  bridge.owner.tap(await bridge.owner.card('stop serving'), /./);
  await member.sees('no longer serves');
  member.tap(request, 'Allow');
  expect((await running.event('outcome')).outcome).toBe('cancelled');
  const refused = give(member, []);
  bridge.owner.tap(await bridge.owner.card('Serve the group'), 'Not now');
  await bridge.owner.sees('is not served');
  expect([...waiting.events(), ...refused.events()]).toEqual([]);
});

it("lets only a task's sender decide or steer it, and gives a second sender nothing of the operator's trust", async () => {
  const [operator, colleague] = [OWNER, COLLEAGUE].map((from) => bridge.person({ from, chat: ROOM }));
  colleague.say('/yolo 5m');
  await colleague.sees('Only the operator');
  give(operator, [{ ask: shell('npm test') }]);
  operator.tap(await operator.card(), 'for this task');
  await finish(operator);
  operator.say('/yolo 5m');
  const offer = await operator.card();
  colleague.tap(offer, 'Grant');
  operator.tap(offer, 'Grant');
  await operator.sees('granted ordinary work');

  const task = give(colleague, [{ ask: shell('npm test') }]);
  const card = await colleague.card('npm test');
  operator.tap(card, 'Allow');
  operator.say('/steer do it');
  await operator.sees('Only the person who sent');
  expect(task.events('outcome')).toEqual([]);
  expect(bridge.audit('choice.refused').map(({ detail }) => JSON.parse(detail).why)).toEqual(['notYours', 'notYours']);
  colleague.tap(card, 'Reject');
  await finish(colleague);

  give(bridge.owner, [{ ask: shell('npm test') }]);
  bridge.owner.tap(await bridge.owner.card('npm test'), 'Reject');
  await bridge.owner.sees('Finished.');
  operator.say('/lock');
  await operator.sees('1 grant ended');
});

it.each([
  ['sender', { from: READER, chat: ROOM }],
  ['chat', { from: OWNER, chat: QUIET_ROOM }],
])('refuses to write or execute for a read-only %s, whatever the agent calls it', async (_which, who) => {
  const person = bridge.person(who);
  const mislabelled = { ...shell('touch x'), kind: 'read' };
  const task = give(person, [{ ask: shell('ls') }, { ask: edit('a.txt', 'a') }, { ask: mislabelled }]);
  await finish(person);
  expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once', 'reject_once', 'reject_once']);
  expect(JSON.parse(bridge.audit('request.rejected').at(-1).detail).by).toBe('read-only');
  person.say('/yolo 5m');
  await person.sees(/read-only, so nothing|Only the operator/);
});

it('lets nothing of a direct chat, its memory or .env reach a room through any command', async () => {
  const { owner } = bridge;
  writeFileSync(join(bridge.workspaces[0].path, '.env'), 'FLAVOUR=canaryenv\n');
  owner.thread = undefined;
  owner.say('/remember the flavour of the shop is canarymemory');
  await owner.sees(/./);
  const running = bridge.agent.script([
    { ask: shell('npm test -- canarygrant') },
    { say: 'canaryanswer' },
    { wait: true },
  ]);
  owner.say(`canarytitle ${running.prompt}`);
  owner.tap(await owner.card('canarygrant'), 'for this task');
  await running.event('wait');
  owner.say('canaryqueued');
  await owner.sees('number 1');

  const inRoom = bridge.person({ from: OWNER, chat: ROOM });
  const last = ['lock', 'stop'];
  const names = [...COMMANDS.map(({ name }) => name).filter((name) => !last.includes(name)), ...last];
  for (const name of names)
    for (const argument of ['', ' .env', ' flavour', ' list', ' 1']) inRoom.say(`/${name}${argument}`);
  const recall = bridge.agent.script([{ say: 'Room done.' }]);
  inRoom.say(`${mention} what is the flavour of the shop? ${recall.prompt}`);
  await inRoom.sees('Room done.');
  await bridge.until('an empty outbox', () => !bridge.db().prepare('SELECT 1 FROM outbox').get());

  const seen = bridge.tg.shown.filter(({ chat }) => chat === ROOM);
  expect(seen.length).toBeGreaterThan(names.length);
  expect(JSON.stringify(seen).match(/canary\w+/g)).toBeNull();
  expect(recall.events('prompt')[0].text).not.toContain('canary');
});
