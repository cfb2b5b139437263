// A session's way between the desk and the chat, and what it keeps on the way.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { ROOM } from '../support/fakes/telegram.ts';

const ODD = `it's $(a) "shop" \`x\``;
let bridge;
let owner;
let path;

beforeEach(async () => {
  bridge = await startBridge();
  owner = bridge.owner;
  path = bridge.home.makeWorkspace(ODD);
  bridge.configure({ workspaces: [{ slug: 'shop', agent: 'scripted', path }] });
  bridge.home.writePreset({ ...bridge.agent.preset, desk: ['sh', '-c', 'pwd; echo "$0"', '{session}'] });
  bridge.home.writePreset({ ...bridge.agent.preset, id: 'second' });
  await bridge.restart();
});
afterEach(() => bridge.close());

function beginAtDesk(id, { cwd = path, history, hoursAgo = 1 }) {
  const updatedAt = new Date(Date.now() - hoursAgo * 3600_000);
  writeFileSync(join(bridge.home.base, 'agent', `${id}.session`), JSON.stringify({ id, cwd, history, updatedAt }));
}
async function ask(steps, answer = 'Answered.') {
  const task = bridge.agent.script([...steps, { say: answer }]);
  owner.say(task.prompt);
  await owner.sees(answer);
  return task.events('prompt')[0];
}
const exchange = (asked, answered) => [
  ['user', asked],
  ['agent', answered],
];

it('lists the sessions of the desk, recaps the one picked, continues it and hands it back', async () => {
  owner.say('/handoff');
  await owner.sees('no session here');
  owner.say('/resume');
  await owner.sees('no sessions for shop');
  beginAtDesk('old', { history: exchange('Tidy the docs', 'Tidied.'), hoursAgo: 72 });
  beginAtDesk('cart;1', {
    history: [...exchange('Fix the cart', 'Looking.'), ...exchange('And *tax*?', 'It rounds.')],
    hoursAgo: 3,
  });
  beginAtDesk('far', { cwd: '/', history: exchange('Elsewhere', '') });
  owner.say('/resume');
  const card = await owner.card('Which session');
  expect(card.buttons.map(({ text }) => text)).toEqual(['Fix the cart · 3 h ago', 'Tidy the docs · 3 days ago']);
  owner.tap(card, 'cart');
  expect((await owner.sees('Write here to continue')).text).toMatch(/^You: And \*tax\*\?\s+scripted: It rounds\./);
  expect(await ask([])).toMatchObject({ sessionId: 'cart;1' });

  owner.say('/handoff');
  const [command] = /^cd .*/m.exec((await owner.sees('released')).text);
  expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' })).toBe(`${path}\ncart;1\n`);
  expect(bridge.agent.events('close').at(-1).sessionId).toBe('cart;1');

  const spares = bridge.agent.events('new').length;
  await bridge.kill('agent-runner');
  await bridge.agent.event('new', spares);
  expect(bridge.agent.events('resume')).toEqual([]);
  expect(await ask([])).toMatchObject({ sessionId: 'cart;1' });
});

it('lists nothing in a room, and takes a conversation out of the room that had it', async () => {
  const room = bridge.person({ chat: ROOM });
  room.say('/resume');
  await room.sees('direct chat');
  room.say(`A task of the room @${bridge.tg.bot.username}`);
  await room.sees('Noted.');
  const { sessionId } = bridge.agent.events('prompt').at(-1);
  owner.say('/resume');
  owner.tap(await owner.card('Which session'), 'of the room');
  await owner.sees('Write here to continue');
  await room.sees('taken this conversation');
  expect(await ask([])).toMatchObject({ sessionId });
  room.say(`More @${bridge.tg.bot.username}`);
  await room.sees('Noted.');
  expect(bridge.agent.events('prompt').at(-1).sessionId).not.toBe(sessionId);
});

it('hands over no session that is at work, and ends an agent that cannot let one go', async () => {
  bridge.agent.configure({ supports: ['load'] });
  await bridge.kill('agent-runner');
  await ask([]);
  const task = bridge.agent.script([{ wait: true }, { say: 'Finished.' }]);
  owner.say(task.prompt);
  await task.event('wait');
  owner.say('/handoff');
  await owner.sees('has a task running');
  owner.say('/resume');
  await owner.sees('cannot list');
  task.release();
  await owner.sees('Finished.');
  owner.say('/handoff');
  await owner.sees('released');
  await bridge.until('the agent to end', () => !bridge.agent.alive().length);
});

it("opens the latest session ahead after a restart, with that session's agent", async () => {
  owner.say('/switch second');
  await owner.sees('second');
  const { sessionId } = await ask([]);
  const resumes = bridge.agent.events('resume').length;
  await bridge.kill('agent-runner');
  const { who, ...resumed } = await bridge.agent.event('resume', resumes);
  expect(resumed).toMatchObject({ sessionId });
  expect(await ask([])).toMatchObject({ sessionId, who });
  expect(bridge.agent.events('resume')).toHaveLength(resumes + 1);
});

it('stays out of plan mode once the agent has left it, and keeps a pick made during a run', async () => {
  const { preset } = bridge.agent;
  bridge.home.writePreset({ ...preset, acp: { ...preset.acp, modes: ['default', 'plan'] } });
  await ask([]);
  const task = bridge.agent.script([{ wait: true }, { say: 'Finished.' }]);
  owner.say(task.prompt);
  await task.event('wait');
  owner.say('/mode');
  owner.tap(await owner.card('mode'), 'plan');
  await owner.sees('the mode is');
  task.release();
  await owner.sees('Finished.');
  const { sessionId } = await ask([{ update: { sessionUpdate: 'current_mode_update', currentModeId: 'default' } }]);
  await ask([]);
  const modes = bridge.agent.events('mode').filter((event) => event.sessionId === sessionId);
  expect(modes.map(({ value }) => value)).toEqual(['default', 'plan']);
});
