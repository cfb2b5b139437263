// What people send, as it reaches the agent, through the real processes.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { ROOM } from '../../support/fakes/telegram.ts';

let bridge: Bridge;
beforeAll(async () => {
  bridge = await startBridge();
  bridge.owner.say('hello');
  await bridge.owner.sees('Noted.');
});
afterAll(() => bridge.close());

let answers = 0;

/** Calls `act` with a task's text for it to send, and returns the one prompt that the agent received. */
async function promptFrom(act) {
  const { owner, agent } = bridge;
  const done = `Answer ${++answers}.`;
  const task = agent.script([{ say: done }]);
  const before = agent.events('prompt').length;
  owner.mark();
  await act(task.prompt, { thread: owner.thread });
  await owner.sees(done);
  expect(agent.events('prompt')).toHaveLength(before + 1);
  return task.event('prompt');
}

it('joins a paste that the client split', async () => {
  const pieces = ['a'.repeat(4096), 'b'.repeat(4096), 'c'.repeat(1800)];
  const { text } = await promptFrom((words, where) => {
    for (const piece of pieces.with(2, `${pieces[2]} ${words}`)) bridge.tg.say(piece, where);
  });
  expect(text.replaceAll('\n', '')).toContain(pieces.join(''));
});

it('gives an album to one run, in full size and with each caption', async () => {
  const { text, blocks } = await promptFrom((words, where) => {
    for (const name of ['one', 'two', 'three'])
      bridge.tg.photo(`pixels ${name}`, { ...where, caption: `${name} ${words}`, fields: { media_group_id: 'g' } });
  });
  expect(text).toMatch(/one.*two.*three/s);
  const images = blocks.filter(({ type }) => type === 'image').map(({ data }) => atob(data));
  expect(images).toEqual(['pixels one', 'pixels two', 'pixels three']);
});

it('quotes the selected line, or else the whole message', async () => {
  const earlier = bridge.agent.script([{ say: 'first line\nsecond line' }]);
  bridge.owner.say(earlier.prompt);
  const replyTo = await bridge.owner.sees('second line');
  const selected = await promptFrom((words) =>
    bridge.owner.say(`Fix this one ${words}`, { replyTo, quote: 'second line' }),
  );
  expect(selected.text).toMatch(/quot.*second line/is);
  expect(selected.text).not.toContain('first line');
  const whole = await promptFrom((words) => bridge.owner.say(`Fix these ${words}`, { replyTo }));
  expect(whole.text).toMatch(/first line.*second line/s);
});

it('labels a forward with its origin, and takes no command from it', async () => {
  const { text } = await promptFrom((words) => bridge.owner.say(`/yolo 60m ${words}`, { forwardedFrom: 'Budi' }));
  expect(text).toMatch(/forward.*Budi.*\/yolo 60m/is);
  expect(bridge.owner.news().flatMap(({ buttons }) => buttons)).toEqual([]);
});

it('takes an edit of a queued task, and says what became of one of a running task', async () => {
  const { owner, agent, tg } = bridge;
  const [running, typo, meant] = [[{ wait: true }], [], [{ say: 'Edited task done.' }]].map(agent.script);
  const first = owner.say(running.prompt);
  await running.event('wait');
  tg.edit(owner.say(typo.prompt), meant.prompt);
  tg.edit(first, `${running.prompt} please`);
  await owner.sees(/already|started|running/i);
  running.release();
  await owner.sees('Edited task done.');
  expect([running, typo, meant].map((task) => task.events('prompt').length)).toEqual([1, 0, 1]);
});

it('says why a sticker or a file past the limit cannot be used', async () => {
  const { owner, tg } = bridge;
  owner.mark();
  tg.sticker({ thread: owner.thread });
  await owner.sees('sticker');
  tg.document('dump.sql', Buffer.alloc(20 * 2 ** 20 + 1), { thread: owner.thread });
  expect((await owner.sees('20 MB')).text).toContain('dump.sql');
});

it('in a group serves only people who address this bot', async () => {
  const { tg, agent } = bridge;
  const member = bridge.person({ chat: ROOM });
  const unwanted = agent.script([{ say: 'Unwanted.' }]);
  member.say('/status@other_bot');
  member.say(`/new@other_bot ${unwanted.prompt}`);
  member.say(unwanted.prompt);
  member.say(`@${tg.bot.username} ${unwanted.prompt}`, { anonymous: true });
  tg.channelPost(unwanted.prompt);
  member.say(`/status@${tg.bot.username}`);
  await member.sees(/privacy mode/i);
  // The status, and then what works in this group.
  expect(tg.view(ROOM)).toHaveLength(2);
  const wanted = agent.script([{ say: 'Wanted.' }]);
  member.say(`@${tg.bot.username} ${wanted.prompt}`);
  await member.sees('Wanted.');
  expect((await wanted.event('prompt')).text).not.toContain('@');
  expect(unwanted.events()).toEqual([]);
  expect(bridge.audit('channel.report').map(({ detail }) => JSON.parse(detail).event)).toEqual(['anonymous_refused']);
});

it('fills the command menu', async () => {
  const { params, status } = await bridge.until('the menu', () =>
    bridge.tg.calls.find(({ method }) => method === 'setMyCommands'),
  );
  expect(status).toBe(200);
  expect(params.commands.map(({ command }) => command)).toEqual(expect.arrayContaining(['new', 'stop', 'status']));
});
