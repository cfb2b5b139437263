// Which workspaces a group may use.

import { afterEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';
import { bindRoomToAll } from '../support/rooms.ts';

const NEW_ROOM = -1002000000002;
let bridge;
afterEach(() => bridge.close());

function give(person, prefix = '', steps = [{ say: 'Finished.' }]) {
  const task = bridge.agent.script(steps);
  person.thread = undefined;
  person.say(`@${bridge.tg.bot.username} ${prefix}${task.prompt}`);
  return task;
}
const folderOf = async (task) => (await task.event('prompt')).cwd.split('/').at(-1);
const labelsOf = (card) => card.buttons.map(({ text }) => text);

/** Taps each of these workspaces on the operator's card, and then Serve. */
async function tick(card, ...slugs) {
  for (const slug of slugs) {
    bridge.owner.tap(card, slug);
    card = await bridge.owner.card('Serve the group');
  }
  bridge.owner.tap(card, 'Serve');
}

it('gives a listed group no workspace until the operator picks some, and then only those', async () => {
  bridge = await startBridge({ workspaces: ['shop', 'payroll', 'blog'] });
  const inRoom = bridge.person({ from: OWNER, chat: ROOM });
  const early = give(inRoom, '@payroll ');
  await inRoom.sees('no workspace yet');
  const card = await bridge.owner.card('Tick the workspaces');
  expect(labelsOf(card)).toEqual(['☐ shop', '☐ payroll', '☐ blog', 'Serve it', 'Not now']);
  bridge.owner.tap(card, 'Serve');
  await tick(await bridge.owner.card('at least one'), 'shop', 'payroll', 'blog', 'payroll');
  await inRoom.sees('now serves this group, in shop, blog');

  expect(await folderOf(give(inRoom, '@blog '))).toBe('blog');
  await bridge.settled();
  for (const prefix of ['', '/fork ', '/cron add daily 9:00 ', '/steer ']) {
    inRoom.say(`${prefix || `@${bridge.tg.bot.username} `}@payroll list the salaries`);
    const asked = await inRoom.card('There is no workspace');
    expect(labelsOf(asked), prefix).toEqual(['shop', 'blog', 'Keep @payroll as text', 'Cancel']);
  }
  for (const command of ['/new @payroll', '/ws payroll', '/stop @payroll']) {
    inRoom.say(command);
    await inRoom.sees('There is no workspace');
  }
  inRoom.say('/ws');
  const list = await inRoom.card('shop');
  expect(JSON.stringify(list)).not.toContain('payroll');
  expect(early.events()).toEqual([]);
  expect(bridge.db().prepare('SELECT workspace FROM runs').pluck().all()).toEqual(['blog']);
});

it('keeps the only workspace when another is added, and does not give the group the new one', async () => {
  bridge = await startBridge();
  const [listed, confirmed] = [ROOM, NEW_ROOM].map((chat) => bridge.person({ from: OWNER, chat }));
  give(confirmed);
  await tick(await bridge.owner.card('It may use: shop'));
  await confirmed.sees('now serves');
  const added = { slug: 'payroll', agent: 'scripted', path: bridge.home.makeWorkspace('payroll') };
  bridge.configure({ workspaces: [...bridge.workspaces, added] });
  await bridge.restart();
  for (const room of [listed, confirmed]) {
    expect(await folderOf(give(room))).toBe('shop');
    give(room, '@payroll ');
    await room.card('There is no workspace');
  }
});

it('stops the work, the schedules and the old buttons of a workspace that is taken from a group', async () => {
  bridge = await startBridge({ workspaces: ['shop', 'payroll'] });
  const { owner } = bridge;
  const inRoom = bridge.person({ from: OWNER, chat: ROOM });
  give(inRoom);
  await tick(await owner.card('Serve the group'), 'shop', 'payroll');
  await inRoom.sees('now serves');
  inRoom.say('/cron add daily 9:00 @payroll add up');
  inRoom.tap(await inRoom.card('add up'), 'Schedule');
  const failed = give(inRoom, '@payroll ', [{ error: { message: 'Broken' } }]);
  const retry = await inRoom.card('failed');
  const running = give(inRoom, '@payroll ', [{ wait: true }]);
  await running.event('wait');

  owner.say('/groups');
  owner.tap(await owner.card('Change the workspaces'), 'Workspaces of');
  await tick(await owner.card('It may use: shop, payroll'), 'payroll');
  await running.event('cancel');
  await inRoom.sees('From now on this group may use: shop.');
  inRoom.tap(retry, 'Retry');
  inRoom.thread = retry.thread;
  inRoom.say('/retry');
  await inRoom.sees('nothing to retry');
  inRoom.say('/cron');
  await inRoom.sees('Does not run');
  const next = bridge.agent.script([{ say: 'Finished.' }]);
  inRoom.say(`@${bridge.tg.bot.username} ${next.prompt}`);
  expect(await folderOf(next)).toBe('shop');
  expect(failed.events('prompt')).toHaveLength(1);
});

it('asks the operator when a schedule falls due in a group that has no workspace, as after an upgrade', async () => {
  bridge = await startBridge({ workspaces: ['shop', 'payroll'] });
  const inRoom = bridge.person({ from: OWNER, chat: ROOM });
  bindRoomToAll(bridge);
  inRoom.say('/cron add daily 9:00 @payroll add up');
  inRoom.tap(await inRoom.card('add up'), 'Schedule');
  await bridge.until('the schedule', () => bridge.audit('schedule.added').length);
  bridge.alter("DELETE FROM roomWorkspaces; UPDATE timers SET dueAt = 0 WHERE kind = 'schedule'");
  bridge.owner.say('/grants');
  await bridge.owner.card('Tick the workspaces');
  expect(bridge.audit('run.queued')).toEqual([]);
});
