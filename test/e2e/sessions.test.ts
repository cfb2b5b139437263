import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';

const agent = { models: ['big', 'small'], commands: [{ name: 'compact', description: 'Shorten the context' }] };

describe.each([
  ['with topics', true],
  ['in linear mode', false],
])('%s', (_name, topics) => {
  let bridge;
  let owner;
  beforeEach(async () => {
    const prepare = (home) =>
      home.writePreset({ id: 'other', acp: { command: 'no-such-agent', args: [], env: {}, asksPermission: true } });
    bridge = await startBridge({ workspaces: ['shop', 'blog'], topics, agent, prepare });
    owner = bridge.owner;
  });
  afterEach(() => bridge.close());

  async function promptFor(text) {
    const before = bridge.agent.events('prompt').length;
    owner.say(text);
    await owner.sees('Noted.');
    return bridge.agent.events('prompt')[before];
  }
  const reply = (text, pattern) => {
    owner.say(text);
    return owner.sees(pattern);
  };

  it('asks for the workspace when none is picked, then runs the task there unchanged', async () => {
    owner.say('fix *the*  header\n');
    owner.tap(await owner.card('Which workspace'), 'blog');
    const answer = await owner.sees('Noted.');
    expect(bridge.agent.events('prompt')).toMatchObject([
      { text: 'fix *the*  header\n', cwd: bridge.workspaces[1].path },
    ]);
    if (topics)
      await bridge.until(
        'the glyph',
        () => bridge.tg.topics().find(({ id }) => id === answer.thread).name === '✅ blog · fix *the*  header',
      );
    else expect(answer.text).toMatch(/^blog · fix \*the\*/);
  });

  describe('once a session has begun', () => {
    let first;
    beforeEach(async () => {
      first = await promptFor('@blog fix the header');
    });

    it('continues the session, and keeps it apart from that of another workspace', async () => {
      expect((await promptFor('more')).sessionId).toBe(first.sessionId);
      const inShop = await promptFor('@shop add a cart');
      expect(inShop).toMatchObject({ text: 'add a cart', cwd: bridge.workspaces[0].path });
      expect((await promptFor('and a total')).sessionId).toBe(inShop.sessionId);
    });

    it("passes on what only looks like one of Caraka's commands or workspaces", async () => {
      for (const text of ['/compact now', '/usr/bin/env is missing', '@types/node is old', '/statusline'])
        expect((await promptFor(text)).text).toBe(text);
    });

    it('starts afresh on /new, and goes back by /sessions', async () => {
      const before = await promptFor('@shop add a cart');
      await reply('/new second look', 'New session');
      expect((await promptFor('two')).sessionId).not.toBe(before.sessionId);
      owner.say('/sessions');
      owner.tap(await owner.card('Which session'), 'add a cart');
      await owner.sees(topics ? 'continues here' : 'Continuing');
      expect((await promptFor('three')).sessionId).toBe(before.sessionId);
      const { text } = await reply('/status', /shop · add a cart: done/);
      expect(text.includes('Your messages go to')).toBe(!topics);
    });

    it('runs one task at a time, numbers the rest, and lets one be removed or edited', async () => {
      const running = bridge.agent.script([{ wait: true }]);
      owner.say(running.prompt);
      await running.event('wait');
      const before = bridge.agent.events('prompt').length;
      await reply('first', 'number 1');
      await reply('second', 'number 2');
      const third = owner.say('third');
      await owner.sees('number 3');
      bridge.tg.edit(third, 'third, corrected');
      await owner.sees('now has your new text');
      await reply('/status', /running.*Waiting: 3 tasks/s);
      await reply('/close', 'still has a task');
      owner.say('/queue');
      owner.tap(await owner.card('3 tasks waiting'), 'Remove 2');
      await owner.sees('removed');
      running.release();
      await bridge.until('two answers', () => owner.news().filter(({ text }) => text.includes('Noted.')).length === 2);
      expect(
        bridge.agent
          .events('prompt')
          .slice(before)
          .map(({ text }) => text),
      ).toEqual(['first', 'third, corrected']);
    });

    it("stops only this conversation's workspace", async () => {
      await promptFor('@shop add a cart');
      const [inBlog, inShop] = [0, 1].map(() => bridge.agent.script([{ wait: true }, { say: 'Went on.' }]));
      const elsewhere = bridge.person();
      elsewhere.say(`@blog ${inBlog.prompt}`);
      await inBlog.event('wait');
      owner.say(`@shop ${inShop.prompt}`);
      await inShop.event('wait');
      await reply('/stop', 'Stopped');
      await reply('/status', /cancelled/);
      expect(inBlog.events('cancel')).toEqual([]);
      inBlog.release();
      await elsewhere.sees('Went on.');
      await reply('/stop', 'Nothing is running');
    });

    it('steers a running turn', async () => {
      const task = bridge.agent.script([{ wait: true }, { say: 'Steered.' }]);
      owner.say(task.prompt);
      await task.event('wait');
      await reply('/steer use tabs', 'Sent to the agent');
      expect(bridge.agent.events('steer').at(-1).text).toBe('use tabs');
      task.release();
      await owner.sees('Steered.');
    });

    it("offers the agent's models, commands and usage", async () => {
      const task = bridge.agent.script([
        { usage: { used: 12000, size: 200000, cost: { amount: 0.5, currency: 'USD' } } },
        { say: 'Counted.' },
      ]);
      await reply(task.prompt, 'Counted.');
      await reply('/usage', /12,000 of 200,000 tokens \(6%\).*\$0\.50/s);
      await reply('/commands', '/compact: Shorten the context');
      owner.say('/model');
      owner.tap(await owner.card('Which model'), 'small');
      await owner.sees('From the next task on');
      await promptFor('go');
      expect(bridge.agent.events('model').at(-1).value).toBe('small');
    });

    it('switches the agent from the next task on, and begins anew after /close', async () => {
      const before = await promptFor('before');
      await reply('/switch nope', /no agent nope.*other/);
      await reply('/switch other', 'this session uses other');
      await reply('try it', 'no-such-agent');
      await reply('/close', 'Session closed');
      expect((await promptFor('after')).sessionId).not.toBe(before.sessionId);
    });
  });
});
