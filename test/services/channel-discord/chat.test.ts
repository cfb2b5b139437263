import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { shell } from '../../support/fakes/agent.ts';
import { BOT, OWNER, Refusal, ROOM } from '../../support/fakes/discord.ts';
import { type Rig, startRig } from './rig.ts';

const COLLEAGUE = '230000000000000456';
const STRANGER = '230000000000000666';
let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ config: { discord: { allowFrom: [OWNER, COLLEAGUE] } } });
});
afterEach(async () => {
  await rig.idle();
  checkEveryMessage();
});
afterAll(() => rig.close());

/** No message so far may ping, unfold a link or lack a nonce. Returns how many there were. */
function checkEveryMessage() {
  const bodies = rig.dc.calls.map(({ route, body, files }) => ({ route, body: body.data ?? body, files }));
  const messages = bodies.filter(({ body, files }) => body.content || files.length);
  for (const { route, body } of messages) {
    expect(body.allowed_mentions).toEqual({ parse: [] });
    expect((body.flags ?? 0) & 4).toBe(4);
    if (route === 'POST /channels/:/messages')
      expect(body).toMatchObject({ nonce: expect.any(String), enforce_nonce: true });
  }
  return messages.length;
}

const answering = (say: string) => rig.agent.script([{ say }]);
const threadNamed = (name: string) =>
  rig.until(`the thread ${name}`, () => [...rig.dc.world.channels.values()].find((each) => each.name?.endsWith(name)));

async function pairedRoom(settings: Parameters<Rig['dc']['createChannel']>[0]) {
  const room = rig.dc.createChannel(settings);
  const channel = room.type === 15 ? rig.dc.createThread('A post', { parent: room.id }).id : room.id;
  rig.mention('hello', { channel });
  rig.tap(await rig.card(`#${room.name}`), 'Serve it');
  return { room, channel, report: (await rig.sees('Discord shows me only', channel)).text };
}

describe('threads', () => {
  it('gives a session a public thread, goes on in it and archives it last after /close', async () => {
    const earlier = rig.agent.events('prompt').length;
    const { id } = rig.mention(answering('First.').prompt, { channel: ROOM });
    await rig.sees('First.', id);
    rig.mention(answering('Second.').prompt, { channel: id });
    await rig.sees('Second.', id);
    await rig.idle();
    rig.dc.slash('close', undefined, { channel: id });
    await rig.until('the archiving', () => rig.dc.world.channels.get(id)?.archived);
    await rig.idle();
    expect(rig.dc.world.channels.get(id)).toMatchObject({ type: 11, parent: ROOM, members: [OWNER], archived: true });
    expect(rig.dc.world.channels.get(id)?.renamedAt).toBeUndefined();
    expect(
      new Set(
        rig.agent
          .events('prompt')
          .slice(earlier)
          .map(({ sessionId }) => sessionId),
      ).size,
    ).toBe(1);
  });

  it('never renames, closes or archives a thread that a person made', async () => {
    const thread = rig.dc.createThread('Our own notes');
    rig.mention(answering('In yours.').prompt, { channel: thread.id });
    await rig.sees('In yours.', thread.id);
    await rig.idle();
    rig.dc.slash('close', undefined, { channel: thread.id });
    await rig.sees('Session closed', thread.id);
    await rig.idle();
    expect(rig.dc.calls.filter(({ route, ids }) => route === 'PATCH /channels/:' && ids[0] === thread.id)).toEqual([]);
  });

  it('makes one thread when the answer to its creation is lost, and takes none that a person made first', async () => {
    const stop = rig.dc.intercept((call) => {
      call.loseAnswer = call.route.endsWith('/threads') && Boolean(stop() ?? true);
    });
    const { id } = rig.mention(answering('Made once.').prompt, { channel: ROOM });
    await rig.sees('Made once.', id);

    const task = answering('In a new one.');
    const theirs = rig.dc.createThread('Quicker', { id: rig.mention(task.prompt, { channel: ROOM }).id });
    await rig.sees('In a new one.', (await threadNamed(task.prompt)).id);
    expect(rig.dc.view(theirs.id)).toEqual([]);
  });

  it('holds up no run for a rename that Discord puts off', async () => {
    const stop = rig.dc.throttle(({ route, body }) => route === 'PATCH /channels/:' && 'name' in body, 600);
    const { id } = rig.mention('/new', { channel: ROOM });
    await rig.until('the thread', () => rig.dc.view(id).length);
    rig.mention(answering('Not held.').prompt, { channel: id });
    await rig.sees('Not held.', id);
    await rig.until('the rename', () => rig.dc.calls.some(({ status }) => status === 429));
    rig.dc.slash('close', undefined, { channel: id });
    await rig.until('the archiving', () => rig.dc.world.channels.get(id)?.archived);
    stop();
    expect(rig.dc.calls.filter(({ status }) => status === 429)).toHaveLength(1);
  });

  it('answers once in the channel when the thread is deleted mid-run', async () => {
    const task = rig.agent.script([{ wait: true }, { say: 'Homeless.' }]);
    const { id } = rig.mention(task.prompt, { channel: ROOM });
    await rig.until('typing in the thread', () =>
      rig.dc.shown.some((each) => each.channel === id && each.kind === 'typing'),
    );
    rig.dc.deleteThread(id);
    task.release();
    await rig.sees('Homeless.', ROOM);
    await rig.idle();
    const answers = rig.dc.view(ROOM).filter(({ text }) => text.includes('Homeless.'));
    expect(answers.map(({ text }) => text)).toEqual([expect.stringContaining(task.prompt)]);
  });

  it('reopens an archived thread to close a card in it', async () => {
    const task = rig.agent.script([{ withdraw: shell('npm run nap') }, { wait: true }]);
    const { id } = rig.mention(task.prompt, { channel: ROOM });
    const card = await rig.card('npm run nap', id);
    Object.assign(rig.dc.world.channels.get(id) ?? {}, { archived: true });
    task.release();
    await rig.until('the buttons to go', () => !card.buttons.length);
    task.release();
    expect(card.text).toContain('withdrew');
  });
});

describe('guild channels', () => {
  it('pairs one in the direct chat, and says which messages do not arrive', async () => {
    const { report } = await pairedRoom({ name: 'backend' });
    expect(report).toContain('Other messages do not arrive, even in my own threads');
    expect(report).toContain('Each session gets a thread');
  });

  it('names missing permissions, and is linear without threads', async () => {
    const { channel, report } = await pairedRoom({ name: 'strict', denied: ['createThreads', 'attach'] });
    expect(report).toContain('Attach Files, Create Public Threads');
    rig.mention(answering('In line.').prompt, { channel });
    await rig.sees('In line.', channel);
    rig.mention('/file README.md', { channel });
    await rig.sees('lacks a permission in this channel: Attach Files.', channel);
  });

  it('answers in the channel where it can open threads but not write in them', async () => {
    const { channel } = await pairedRoom({ name: 'mute', denied: ['sendInThreads'] });
    rig.mention(answering('Outside.').prompt, { channel });
    await rig.sees('Outside.', channel);
  });

  it('keeps a session in its forum post', async () => {
    const { channel } = await pairedRoom({ name: 'ideas', type: 15 });
    rig.mention(answering('In the post.').prompt, { channel });
    await rig.sees('In the post.', channel);
  });

  it('lets only the sender decide a card, whatever the others’ roles', async () => {
    const task = rig.agent.script([{ ask: shell('npm run ship') }]);
    const { id } = rig.mention(task.prompt, { channel: ROOM });
    const card = await rig.card('npm run ship', id);
    rig.tap(card, 'Allow', STRANGER);
    rig.tap(card, 'Allow', COLLEAGUE);
    await rig.aside('Only the person this card is for');
    rig.tap(card, 'Reject');
    expect((await task.event('outcome')).outcome).toBe('reject_once');
  });

  it('ignores talk, bots, webhooks, notices and links that unfold', async () => {
    const ignored = answering('Never.');
    const received = rig.audit('message.received').length;
    rig.dc.say(ignored.prompt, { channel: ROOM });
    for (const fields of [{ author: { id: OWNER, bot: true } }, { webhook_id: '1' }, { type: 6 }])
      rig.mention(ignored.prompt, { channel: ROOM, fields });
    rig.dc.edit(rig.dc.say(answering('Heard.').prompt));
    rig.dc.say(answering('And this.').prompt);
    await rig.sees('And this.');
    expect(rig.audit('message.received')).toHaveLength(received + 2);
  });
});

describe('what is sent to the bot', () => {
  it('has a slash command for each chat command', async () => {
    rig.dc.slash('help');
    await rig.sees('/help');
    const help = rig.dc.view().filter(({ text }) => /^\/\w+.*: /m.test(text));
    const listed = help.flatMap(({ text }) => [...text.matchAll(/^\/(\w+)/gm)].map(([, name]) => name));
    expect(JSON.stringify(rig.dc.calls)).toMatch(/<\/status:\d+>/);
    expect(rig.dc.world.commands.map(({ name }) => name)).toEqual(['task', ...listed]);
    rig.dc.slash('file', 'README.md');
    const sent = await rig.until('the file', () => rig.dc.view().find(({ files }) => files.length));
    expect(sent.files).toMatchObject([{ name: 'README.md', bytes: Buffer.from('# shop\n') }]);
    await rig.aside('/file README.md');
  });

  it('takes /task with a picture, in a thread of its own', async () => {
    const task = answering('Seen it.');
    rig.dc.slash('task', task.prompt, {
      channel: ROOM,
      files: [{ name: 'a.png', mime: 'image/png', bytes: Buffer.from('png') }],
    });
    const thread = await threadNamed(task.prompt);
    await rig.sees('Seen it.', thread.id);
    expect(thread.type).toBe(11);
    expect((await task.event('prompt')).blocks).toContainEqual(
      expect.objectContaining({ type: 'image', data: btoa('png') }),
    );
  });

  it('starts to acknowledge a tap first, and does not wait for the reply', async () => {
    const task = rig.agent.script([{ ask: shell('npm run quick') }]);
    rig.dc.say(task.prompt);
    const card = await rig.card('npm run quick');
    const stop = rig.dc.intercept(({ route }) => route.endsWith('/callback') && task.event('outcome'));
    const gateway = Number(rig.pid('gateway'));
    process.kill(gateway, 'SIGSTOP');
    const tappedAt = rig.tap(card, 'Allow');
    const callback = await rig
      .until('the acknowledgement', () =>
        rig.dc.calls.find(({ t, route }) => t > tappedAt && route.endsWith('/callback')),
      )
      .finally(() => process.kill(gateway, 'SIGCONT'));
    expect(callback.body).toEqual({ type: 6 });
    await task.event('outcome');
    stop();
  });

  it('labels a reply’s quote and a forward, which is never a command', async () => {
    const replying = answering('Quoted.');
    rig.dc.say(answering('Quote this.').prompt);
    const earlier = await rig.sees('Quote this.');
    await rig.idle();
    rig.dc.say(replying.prompt, { replyTo: earlier });
    expect((await replying.event('prompt')).text).toMatch(/Quoted by the user[\s\S]*> Quote this\./);
    const forward = answering('Forwarded.');
    const message = { content: `/lock <@${BOT}> ${forward.prompt}`, attachments: [] };
    rig.dc.say('', { fields: { message_reference: { type: 1 }, message_snapshots: [{ message }] } });
    expect((await forward.event('prompt')).text).toMatch(/Forwarded from[\s\S]*> \/lock/);
  });

  it('gives a waiting task its edited text', async () => {
    const [first, old, edited] = [rig.agent.script([{ wait: true }]), answering('Old.'), answering('Edited.')];
    rig.dc.say(first.prompt);
    rig.dc.edit(rig.dc.say(old.prompt), edited.prompt);
    await rig.sees('now has your new text');
    first.release();
    await rig.sees('Edited.');
    expect(old.events('prompt')).toEqual([]);
  });

  it('says that it cannot pass on a sticker, and takes a voice message for one', async () => {
    rig.dc.say('', { fields: { sticker_items: [{ id: '1', name: 'wave', format_type: 1 }] } });
    await rig.sees('(sticker)');
    rig.dc.say('', {
      flags: 8192,
      files: [{ name: 'voice-message.ogg', mime: 'audio/ogg', bytes: Buffer.from('Ogg') }],
    });
    await rig.sees('Voice notes need a transcriber');
  });

  it('downloads from no other host', async () => {
    const url = `${rig.dc.world.links.http.replace('127.0.0.1', 'localhost')}/attachments/1/0/a.txt`;
    const downloads = () => rig.dc.calls.filter(({ route }) => route === 'download').length;
    const before = downloads();
    rig.dc.say('read it', { fields: { attachments: [{ filename: 'a.txt', url }] } });
    await rig.sees('is not Discord');
    expect(downloads()).toBe(before);
  });
});

describe('what the bot sends', () => {
  it('shows an answer once although Discord fails, a proxy refuses and then the reply is lost', async () => {
    let attempts = 0;
    const stop = rig.dc.intercept((call) => {
      if (!call.body.content?.includes('Hard won.')) return;
      if (++attempts === 1) throw new Refusal(502, 0, 'Bad Gateway');
      if (attempts === 2) throw new Refusal(407, 0, 'Proxy Authentication Required');
      call.loseAnswer = attempts === 3;
    });
    rig.dc.say(answering('Hard won.').prompt);
    await rig.until('the fourth attempt', () => attempts >= 4);
    await rig.idle();
    stop();
    expect(rig.dc.view().filter(({ text }) => text.includes('Hard won.'))).toHaveLength(1);
  });

  it('says so when AutoMod blocks an answer', async () => {
    const stop = rig.dc.intercept(({ body }) => {
      if (body.content?.includes('Rude')) throw new Refusal(400, 200000, 'Message was blocked by automatic moderation');
    });
    await rig.sees('AutoMod blocked it', rig.mention(answering('Rude').prompt, { channel: ROOM }).id);
    stop();
  });

  it('keeps what a closed direct chat refuses until its person writes', async () => {
    const chat = Object.assign(rig.dc.world.directChat(COLLEAGUE), { closed: true });
    rig.dc.say(answering('Kept.').prompt, { from: COLLEAGUE });
    await rig.until('the hold', () => rig.db().prepare('SELECT 1 FROM chats WHERE held').get());
    chat.closed = false;
    rig.dc.say('/status', { from: COLLEAGUE });
    await rig.sees('Kept.', chat.id);
  });

  it('has had no mention, no embed and a nonce in every message, and no privileged intent', async () => {
    rig.dc.say(answering('@everyone, see https://example.invalid').prompt);
    await rig.sees('example.invalid');
    expect(checkEveryMessage()).toBeGreaterThan(0);
    expect(rig.dc.socket.logins).toMatchObject([{ kind: 'identify', intents: 4609 }]);
  });
});
