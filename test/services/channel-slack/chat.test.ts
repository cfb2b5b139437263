// What is particular to talking with Caraka in Slack: threads, channels, commands, files, and what it may never send.
import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { shell } from '../../support/fakes/agent.ts';
import { OWNER, Refusal, ROOM } from '../../support/fakes/slack.ts';
import { type Rig, startRig } from './rig.ts';

const MEMBER = 'U0MEMBER001';
const STRANGER = 'U0STRANGE66';
const inRoom = { channel: ROOM, before: '@Caraka ' };

let rig: Rig;
beforeAll(async () => {
  const workspaces = [{ slug: 'shop', files: { 'big.txt': 'A line.\n'.repeat(2000) } }];
  rig = await startRig({ workspaces, config: { slack: { allowFrom: [OWNER, MEMBER] } } });
});
afterEach(() => rig.idle());
afterAll(() => rig?.close());

describe('threads', () => {
  it('answers under the task, goes on there with the same session, and starts another outside', async () => {
    const { message } = rig.task([{ remember: '41' }, { say: 'Noted it.' }]);
    expect((await rig.sees('Noted it.')).thread).toBe(message.ts);
    rig.task([{ recall: true }], { thread: message.ts });
    expect((await rig.sees('Recalled: 41')).thread).toBe(message.ts);
    const other = rig.task([{ recall: true }]);
    expect((await rig.sees('Recalled: nothing')).thread).toBe(other.message.ts);
    const directChatId = rig.sl.world.directChat(OWNER).id;
    expect(JSON.stringify([rig.audit(), rig.db().prepare('SELECT * FROM sessions').all()])).not.toContain(directChatId);
  });

  it('makes no call but the one that shows a card or an answer', async () => {
    const callCount = rig.sl.calls.length;
    rig.task([{ ask: shell('npm run quick') }, { say: 'No detours.' }]);
    rig.tap(await rig.card('npm run quick'), 'Allow');
    await rig.sees('No detours.');
    expect(rig.sl.calls.slice(callCount).filter(({ method }) => !method.startsWith('chat.'))).toEqual([]);
  });

  it('answers in the chat itself, once and with its session named, if the task was deleted', async () => {
    const task = rig.task([{ wait: true }, { say: 'Still answered.' }]);
    await task.event('wait');
    rig.sl.remove(task.message);
    task.release();
    await rig.idle();
    expect(rig.holding('Still answered.')).toMatchObject([
      { thread: undefined, text: expect.stringContaining('shop') },
    ]);
  });

  it('asks for a rejection’s note in the card’s thread, and for a new session’s task in its own', async () => {
    const task = rig.task([{ ask: shell('npm run noted') }]);
    rig.tap(await rig.card('npm run noted'), 'Reject with a note');
    const { thread } = await rig.card('Send your note for the agent in this thread.');
    rig.sl.say('Not on a Friday', { thread });
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    await rig.sees('Not on a Friday');
    const command = rig.sl.say('!new');
    expect((await rig.sees('Send its first task here.')).thread).toBe(command.ts);
  });

  it('tells only the person who tapped why a tap decided nothing', async () => {
    const task = rig.task([{ ask: shell('npm run twice') }], inRoom);
    const card = { ...(await rig.card('npm run twice', ROOM)) };
    rig.tap(card, 'Reject');
    await task.event('outcome');
    rig.tap(card, 'Allow');
    expect(await rig.aside('')).toMatchObject({ user: OWNER, channel: ROOM, thread: task.message.ts });
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['reject_once']);
  });
});

describe('a channel', () => {
  it('is heard only where it addresses the bot, or its sender goes on with their own session', async () => {
    const { message } = rig.task([{ say: 'In the channel.' }], inRoom);
    expect((await rig.sees('In the channel.', ROOM)).thread).toBe(message.ts);
    const inThread = { channel: ROOM, thread: message.ts };
    const unheard = [
      rig.task([], { channel: ROOM }),
      rig.task([], { channel: ROOM, before: '!important ' }),
      rig.task([], { ...inThread, from: MEMBER }),
      rig.task([], { ...inThread, before: `@${MEMBER} ` }),
      rig.task([], { ...inRoom, from: STRANGER }),
      rig.task([], { ...inRoom, fields: { bot_id: 'B0OTHER0001' } }),
      rig.task([], { ...inRoom, fields: { subtype: 'channel_topic' } }),
    ];
    rig.task([{ say: 'Followed up.' }], inThread);
    expect((await rig.sees('Followed up.', ROOM)).thread).toBe(message.ts);
    await rig.idle();
    expect(unheard.flatMap((task) => task.events('prompt'))).toEqual([]);
  });

  it('gives the agent the start of a thread that the bot is called into', async () => {
    const fields = { bot_id: 'B0ALERTS001', attachments: [{ title: 'Build failed', text: 'cart.js: x &lt; 1' }] };
    const alert = rig.sl.say('', { channel: ROOM, from: 'U0ALERTS001', fields });
    const task = rig.task([{ say: 'Fixed the build.' }], { ...inRoom, thread: alert.ts });
    expect((await task.event('prompt')).text).toMatch(/Quoted.*Build failed.*cart\.js: x < 1/s);
    expect((await rig.sees('Fixed the build.', ROOM)).thread).toBe(alert.ts);
  });

  it('asks for a mention with a typed answer, since a reply in people’s own thread is not heard', async () => {
    const thread = rig.sl.say('The cart is broken', { channel: ROOM }).ts;
    const task = rig.task([{ ask: shell('npm run cart') }], { ...inRoom, thread });
    rig.tap(await rig.card('npm run cart', ROOM), 'Reject with a note');
    expect((await rig.card('Send your note', ROOM)).text).toContain('mention me');
    rig.sl.say('@Caraka Try the basket', { channel: ROOM, thread });
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    await rig.sees('Try the basket', ROOM);
  });

  it('is served once the operator agrees, and is told what the bot reads', async () => {
    const { id: channel } = rig.sl.createChannel({ name: 'ops', isPrivate: true });
    rig.sl.say('@Caraka hello', { channel, from: MEMBER });
    const card = await rig.card('#ops');
    expect(card.text).toContain('Person 001');
    rig.tap(card, card.buttons[0].label);
    await rig.sees('I read messages that mention me', channel);
    expect(rig.holding('mention', channel)).toHaveLength(1);
  });
});

describe('commands', () => {
  it('stops a task from inside its thread, where Slack refuses a slash', async () => {
    const task = rig.task([{ wait: true }], inRoom);
    await task.event('wait');
    const inThread = { channel: ROOM, thread: task.message.ts };
    expect(() => rig.sl.slash('stop', inThread)).toThrow('not supported in threads');
    rig.sl.say('!stop', inThread);
    await task.event('cancel');
  });

  it('lists every command in the form that works in a thread', async () => {
    rig.sl.slash('');
    const { text } = await rig.sees('Every day');
    expect(text).toMatch(/^!status: .*^!ws \[name\]: .* with !ws add$.*^!help \[command\]: /ms);
    expect(text).not.toMatch(/(^|\s)\/\w/);
  });

  it('shows that form in Caraka’s words, and never in an agent’s or a person’s', async () => {
    const words = 'Add a /status page, then `/stop`';
    const task = rig.task([{ plan: words }, { ask: shell('/undo /diff') }, { say: words }, { stop: 'cancelled' }], {
      before: 'A /queue page ',
    });
    const plan = await rig.card('Add a /status page, then /stop');
    rig.tap(plan, plan.buttons[0].label);
    rig.tap(await rig.card('/undo /diff'), 'Reject');
    await task.event('end');
    await rig.idle();
    rig.sl.say('!status', { thread: task.message.ts });
    await rig.sees('A /queue page');
    rig.sl.say('!stop');
    await rig.sees('Nothing is running here. !status shows');
    expect(rig.holding('Add a /status page, then /stop').filter(({ editedTs }) => !editedTs)).toHaveLength(1);
    expect(rig.sl.shown.filter(({ text }) => /!status page|!queue page|!undo [/!]diff|U\+2063/.test(text))).toEqual([]);
  });

  it('gives a task from the slash command a thread, which its sender follows', async () => {
    const task = rig.agent.script([{ say: 'From the slash.' }]);
    rig.sl.slash(`a<b ${task.prompt}`, { channel: ROOM, from: MEMBER });
    const { thread = '' } = await rig.sees('From the slash.', ROOM);
    expect((await task.event('prompt')).text).toContain(`a<b ${task.prompt}`);
    expect(rig.sl.world.find(ROOM, thread)).toMatchObject({
      text: expect.stringContaining('shop'),
      mentions: [MEMBER],
    });
    rig.task([{ say: 'And on.' }], { channel: ROOM, thread, from: MEMBER });
    expect((await rig.sees('And on.', ROOM)).thread).toBe(thread);
  });

  it('names a thread that it opened after the first task there', async () => {
    const messageCount = rig.sl.view().length;
    rig.sl.slash('new');
    const title = await rig.until('the title', () => rig.sl.view()[messageCount]);
    await rig.idle();
    await rig.task([], { thread: title.ts, before: 'Paint the door ' }).event('end');
    await rig.until('the new name', () => title.text.includes('Paint the door'));
  });

  it('answers a slash command from another direct chat in its own, and says where it is not a member', async () => {
    rig.sl.slash('help steer', { channel: 'D0SOMEONE01', from: MEMBER });
    await rig.sees('!steer <text>', rig.sl.world.directChat(MEMBER).id);
    rig.sl.slash('status', { channel: rig.sl.createChannel({ hasBot: false }).id });
    await rig.aside('/invite @caraka');
  });
});

describe('what comes in', () => {
  it('reaches the agent as it was typed', async () => {
    const typed = '!important: is a < b && README.md at https://example.com/?a=1&b=2 for dev@example.com?';
    const task = rig.task([], { before: `${typed} Ask @${MEMBER}. ` });
    expect((await task.event('prompt')).text).toContain(`${typed} Ask @Person 001.`);
  });

  it('joins the pieces of a long paste in a channel', async () => {
    rig.sl.say(`@Caraka ${'A long log. '.repeat(330)}`, { channel: ROOM });
    const task = rig.task([], { channel: ROOM });
    expect((await task.event('prompt')).text).toContain('A long log. A long log.');
  });

  it('takes a shared message as a forward and never as a command, or with words as a quote', async () => {
    const share = (text: string) => ({ fields: { attachments: [{ is_share: true, author_name: 'Budi', text }] } });
    const forwarded = rig.agent.script([]);
    rig.sl.say('', share(`!yolo 5m ${forwarded.prompt}`));
    expect((await forwarded.event('prompt')).text).toMatch(/Budi.*!yolo 5m/s);
    await rig.idle();
    expect((await rig.task([], share('The cart is empty')).event('prompt')).text).toMatch(/Quoted.*The cart is empty/s);
  });

  it('takes the edit of a waiting task, but not a link preview, as new text', async () => {
    const running = rig.task([{ wait: true }]);
    await running.event('wait');
    const [queued, replacement] = [rig.task([]), rig.agent.script([{ say: 'The new text ran.' }])];
    rig.sl.edit(queued.message, replacement.prompt);
    rig.sl.edit(queued.message);
    await rig.sees('now has your new text');
    running.release();
    await rig.sees('The new text ran.');
    expect([queued.events('prompt').length, rig.holding('✏️').length]).toEqual([0, 1]);
  });

  it('sends the token to no host but Slack’s', async () => {
    const elsewhere = rig.sl.apiRoot.replace('127.0.0.1', 'localhost');
    const fields = { url_private_download: `${elsewhere}/auth.test` };
    const callCount = rig.sl.calls.length;
    rig.task([], { files: [{ name: 'a.txt', bytes: Buffer.from('a'), fields }] });
    await rig.sees('is not Slack');
    expect(rig.sl.calls.slice(callCount).filter(({ method }) => !method.startsWith('chat.'))).toEqual([]);
  });

  it('keeps no text and no stranger in its state', async () => {
    rig.sl.say('Let me in', { from: STRANGER });
    await rig.idle();
    const state = readFileSync(rig.statePath, 'utf8');
    expect(state).toContain(OWNER);
    expect(state).not.toMatch(/STRANGE|Let me in/);
  });
});

describe('what goes out', () => {
  it('mentions nobody and makes Slack fetch nothing, in progress, cards and answers', async () => {
    const bait = `<!channel> @here <@${MEMBER}> <https://a.example|safe> https://b.example/x https://shop.slack.com/archives/C1/p1`;
    const shownCount = rig.sl.shown.length;
    const task = rig.task(
      [
        { say: `${bait} one ` },
        { wait: true },
        { say: 'two ' },
        { wait: true },
        { ask: shell(bait) },
        { say: `${bait} done` },
      ],
      inRoom,
    );
    const progress = (word: string) => rig.until(word, () => rig.sl.view(ROOM).find(({ text }) => text.includes(word)));
    const { ts } = await progress('p1 one');
    task.release();
    expect((await progress('one two')).ts).toBe(ts);
    task.release();
    rig.tap(await rig.card('<!channel>', ROOM), 'Reject');
    expect((await rig.sees(`${bait} done`, ROOM)).links).toContainEqual({
      url: 'https://b.example/x',
      label: 'https://b.example/x',
    });
    await rig.idle();
    const shown = rig.sl.shown.slice(shownCount);
    expect(shown.flatMap(({ mentions }) => mentions)).toEqual([]);
    expect(shown.flatMap(({ links }) => links).filter(({ url, label }) => url !== label)).toEqual([]);
    expect(rig.sl.world.unfurled).toEqual([]);
  });

  it('sends a file into the thread that asked for it', async () => {
    const { message } = rig.task([{ say: 'Ask me for a file.' }]);
    await rig.sees('Ask me for a file.');
    rig.sl.say('!file big.txt', { thread: message.ts });
    const { thread, files } = await rig.until('the file', () => rig.sl.view().find(({ files }) => files.length));
    expect([thread, files[0].name, `${files[0].bytes}`]).toEqual([message.ts, 'big.txt', 'A line.\n'.repeat(2000)]);
  });

  it('names the missing permission, if a file cannot be sent', async () => {
    rig.sl.world.scopes.delete('files:write');
    rig.sl.say('!file big.txt');
    await rig.sees('lacks a permission');
    rig.sl.world.scopes.add('files:write');
  });

  it('sends plain text, once, if Slack refuses the formatting', async () => {
    const mend = rig.sl.intercept(({ params }) => {
      if (/rich_text.*Plainly/.test(params.blocks)) throw new Refusal('invalid_blocks');
    });
    await rig.task([{ say: '**Plainly** said.' }]).event('end');
    await rig.idle();
    mend();
    expect(rig.holding('Plainly said.')).toMatchObject([{ blocks: [{ type: 'section' }] }]);
  });

  it('closes a card with unstyled rich text, if Slack refuses the formatting of the edit', async () => {
    const task = rig.task([{ ask: shell('npm run plainly') }]);
    const card = await rig.card('npm run plainly');
    const mend = rig.sl.intercept(({ method, params }) => {
      if (method === 'chat.update' && /"style":\{|preformatted/.test(params.blocks))
        throw new Refusal('invalid_blocks');
    });
    rig.tap(card, 'Allow');
    await task.event('end');
    await rig.idle();
    mend();
    expect(card).toMatchObject({ buttons: [], text: expect.stringContaining('Allowed') });
  });
});
