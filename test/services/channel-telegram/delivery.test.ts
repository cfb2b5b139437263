// Topics, progress and a failing network, through the real processes.
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { OWNER, posts, Refusal, ROOM, showsProgress } from '../../support/fakes/telegram.ts';
import { now } from '../../support/until.ts';

const CHANNEL = 'channel-telegram';
let bridge: Bridge;
beforeAll(async () => {
  bridge = await startBridge();
});
afterEach(() => bridge.settled());
afterAll(async () => {
  try {
    // Checked last, so that the other tests fill the wait.
    await bridge.until('a refresh to be overdue', () => typedOut.every(({ at }) => now() - at > 5000));
    for (const { typing, count } of typedOut) expect(typing(), 'typing after a run has ended').toHaveLength(count);
  } finally {
    await bridge.close();
  }
});

const copies = (text, chat = OWNER) => bridge.tg.view(chat).filter((sent) => sent.text.includes(text)).length;
const becomes = (state) => bridge.until(state, () => bridge.health(CHANNEL).state === state && bridge.health(CHANNEL));
const held = () => bridge.until('the hold', () => bridge.db().prepare('SELECT 1 FROM chats WHERE held').get());

/** A run that is under way, and ends with `answer` once it is released. */
async function begin(person, answer, words = '') {
  const task = bridge.agent.script([{ say: 'Looking. ' }, { wait: true }, { say: answer }]);
  person.say(`${words}${task.prompt}`);
  await task.event('wait');
  return task;
}

/** Runs that have ended, to be looked at again once their typing would have been refreshed. */
const typedOut = [];

describe('topics and progress', () => {
  it('answers once in the chat itself, naming the task, when the topic is deleted', async () => {
    const { tg } = bridge;
    const owner = bridge.person();
    const task = await begin(owner, 'Orphan answer.', 'Mend the cart ');
    const topic = await bridge.until('a topic', () => tg.topics().find(({ name }) => name.includes('Mend the cart')));
    tg.deleteTopic(topic.id);
    task.release();
    const answer = await owner.sees('Orphan answer.');
    expect(answer.thread).toBeUndefined();
    expect(answer.text).toContain('Mend the cart');
    await bridge.settled();
    expect(copies('Orphan answer.')).toBe(1);
    const before = tg.calls.length;
    owner.say('and again');
    await owner.sees('Noted.');
    expect(tg.calls.slice(before).filter(({ params }) => params.message_thread_id === topic.id)).toEqual([]);
  });

  it('leaves a topic that a person made as it is', async () => {
    const { tg } = bridge;
    const thread = tg.createTopic('My notes');
    const owner = bridge.person({ thread });
    owner.say('hello');
    expect((await owner.sees('Noted.')).thread).toBe(thread);
    owner.say('/close');
    await owner.sees(/closed/i);
    const touched = tg.calls.filter(
      ({ method, params }) => /ForumTopic/.test(method) && params.message_thread_id === thread,
    );
    expect(touched).toEqual([]);
  });

  it.each([
    ['an answer', { say: 'Finished.' }, 'Finished.'],
    ['an error', { error: { message: 'It broke.' } }, 'It broke.'],
    ['a stop', { wait: true }, /stopped|cancelled/i],
  ])('types until %s', async (_, ending, said) => {
    const { tg, agent } = bridge;
    const owner = bridge.person({ thread: tg.createTopic('Typing') });
    const typing = () =>
      tg.calls.filter(({ method, params }) => method === 'sendChatAction' && params.message_thread_id === owner.thread);
    const task = agent.script([{ wait: true }, ending]);
    owner.say(task.prompt);
    await bridge.until('typing', () => typing().length);
    if (ending.wait) owner.say('/stop');
    else task.release();
    await owner.sees(said);
    await bridge.settled();
    typedOut.push({ typing, at: now(), count: typing().length });
  });

  it('shows one silent message in a group and removes it, though the first try is cut off', async () => {
    const { tg } = bridge;
    const member = bridge.person({ chat: ROOM });
    const restore = tg.intercept((call) => {
      if (!showsProgress(call)) return;
      restore();
      call.loseAnswer = true;
      throw new Refusal(500, 'reset');
    });
    const task = await begin(member, 'Group answer.', `@${tg.bot.username} `);
    const progress = await member.progress('Looking.');
    task.release();
    const answer = await member.sees('Group answer.');
    expect([progress.silent, answer.silent]).toEqual([true, false]);
    await bridge.until('the progress to go', () => progress.deleted);
    expect(copies('Looking.', ROOM)).toBe(1);
  });
});

describe('delivery', () => {
  it('waits out a 429 and then answers once', async () => {
    const { tg, owner } = bridge;
    const restore = tg.throttle(posts('Patient answer.'), 1);
    (await begin(owner, 'Patient answer.')).release();
    await owner.sees('Patient answer.');
    restore();
    expect(tg.calls.filter(posts('Patient answer.')).map(({ status }) => status)).toEqual([429, 200]);
  });

  it.each(['outage', 'badGateway'])('reports a lasting %s, then answers once, and logs no token', async (fault) => {
    const { tg, owner } = bridge;
    const task = await begin(owner, `After ${fault}.`);
    const restore = tg[fault]();
    task.release();
    expect((await becomes('degraded')).problem).toContain('cannot be reached');
    restore();
    await owner.sees(`After ${fault}.`);
    expect((await becomes('ready')).identity).toBe(`@${tg.bot.username}`);
    expect(copies(`After ${fault}.`)).toBe(1);
    expect(bridge.logs()).not.toMatch(/made-up-token|\/bot/);
  });

  it('resumes a long answer at its first unsent part after a crash', async () => {
    const { tg, owner, agent } = bridge;
    const restore = tg.throttle(posts('Part two.'), 600);
    const filler = 'word '.repeat(4000);
    owner.say(agent.script([{ say: `Part one. ${filler}\n\nPart two. ${filler}` }]).prompt);
    await bridge.until('the second part', () => tg.calls.some(posts('Part two.')));
    restore();
    await bridge.kill(CHANNEL);
    await owner.sees('Part two.');
    expect([copies('Part one.'), copies('Part two.')]).toEqual([1, 1]);
  });

  it('confirms nothing that the gateway does not have', async () => {
    const { tg, owner, agent } = bridge;
    await bridge.until('earlier updates to be confirmed', () => !tg.updates.pending());
    await bridge.stop('gateway', 'SIGKILL');
    const task = agent.script([{ say: 'Not lost.' }]);
    owner.say(task.prompt);
    await bridge.kill(CHANNEL);
    expect(tg.updates.pending()).toBe(1);
    await bridge.start('gateway');
    await owner.sees('Not lost.');
    expect(task.events('prompt')).toHaveLength(1);
  });

  it('offers a task that was sent hours before the start', async () => {
    const { owner, agent } = bridge;
    await bridge.stop(CHANNEL);
    const task = agent.script([{ say: 'Old task done.' }]);
    owner.say(task.prompt, { date: Math.floor(Date.now() / 1000) - 3 * 3600 });
    await bridge.start(CHANNEL);
    const card = await owner.card();
    expect(task.events()).toEqual([]);
    owner.tap(card, card.buttons[0].text);
    await owner.sees('Old task done.');
  });

  it('keeps an answer for someone who blocked the bot until they write again', async () => {
    const { tg, owner } = bridge;
    const task = await begin(owner, 'Kept answer.');
    tg.block();
    task.release();
    await held();
    tg.unblock();
    owner.say('/status');
    await owner.sees('Kept answer.');
  });

  it('holds nothing back for a refusal that arrives after the person has written again', async () => {
    const { tg, owner } = bridge;
    const task = await begin(owner, 'Overtaken answer.');
    const received = () => bridge.audit('message.received').length;
    const restore = tg.intercept(async (call) => {
      if (!posts('Overtaken answer.')(call)) return;
      restore();
      const before = received();
      owner.say('/status');
      await bridge.until('the command', () => received() > before);
      throw new Refusal(403, 'Forbidden: bot was blocked by the user');
    });
    task.release();
    await owner.sees('Overtaken answer.');
  });

  it('goes on making topics for someone who had blocked the bot when one was due', async () => {
    const { tg } = bridge;
    const owner = bridge.person();
    tg.block();
    owner.say('Sent just before blocking');
    await bridge.until('the refusal', () =>
      tg.calls.some(({ method, error }) => method === 'createForumTopic' && error),
    );
    await held();
    tg.unblock();
    owner.say('/status');
    expect((await owner.sees('Noted.')).thread).toBeDefined();
  });

  it('reports a lasting 409 as a second poller, and gets messages once it is gone', async () => {
    const { tg, owner } = bridge;
    const restore = tg.conflict();
    expect((await becomes('degraded')).problem).toContain('Another program is taking');
    restore();
    owner.say('hello');
    await owner.sees('Noted.');
    expect(bridge.audit('channel.report').map(({ detail }) => JSON.parse(detail).event)).toEqual(['telegram_conflict']);
  });

  it('stops for good when the token is revoked', async ({ onTestFinished }) => {
    const { tg, until, health, close } = await startBridge();
    onTestFinished(close);
    const revoked = new Refusal(401, 'Unauthorized');
    tg.intercept(() => Promise.reject(revoked));
    tg.updates.interrupt(revoked);
    await until('the channel to fail', () => health(CHANNEL).state === 'failed');
    expect(health(CHANNEL).problem).toContain('@BotFather');
  });
});
