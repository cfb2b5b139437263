// What every channel must do, through the real processes. Each channel's test file supplies the platform.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { edit, read, type Step, shell } from '../support/fakes/agent.ts';
import { connectReview, WITH_REVIEW } from '../support/review-peer.ts';
import { type Core, type Platform, startBridgeOn, type User } from './driver.ts';

const SHOP_FILES = { 'README.md': '# Shop\n', 'src/cart.js': 'export const cart = [];\n' };

interface Stage {
  bridge: Core;
  user: User;
  platform: Platform;
}

async function send({ bridge, user }: Stage, ...steps: Step[]) {
  const task = bridge.agent.script(steps);
  await user.say(`@shop ${task.prompt}`);
  return task;
}

async function seesOnce(stage: Stage, text: string) {
  const holding = () => stage.platform.seen().filter((seen) => seen.text.includes(text));
  await stage.bridge.until(`a message with ${text}`, () => holding().length);
  await stage.bridge.settled();
  // The gateway may hear of a preview only after the answer, and removes it then.
  await stage.bridge.until(`only one message with ${text}`, () => holding().length === 1);
}

function required<Act>(act: Act | undefined) {
  if (!act) throw new Error('The driver must supply this, or say why the case cannot apply.');
  return act;
}

const CASES = {
  async chooser({ bridge, user }: Stage) {
    const task = bridge.agent.script([{ say: 'In the blog.' }]);
    await user.say(task.prompt);
    const card = await user.card('Which workspace');
    expect(card.options).toEqual(['shop', 'blog']);
    expect(task.events('prompt')).toEqual([]);
    await user.choose(card, 'blog');
    await user.sees('In the blog.');
    expect((await task.event('prompt')).cwd).toBe(bridge.workspaces[1]?.path);
  },

  async review(stage: Stage) {
    const { bridge, user } = stage;
    const review = connectReview(bridge);
    onTestFinished(review.close);
    const task = await send(stage, { ask: edit('long.txt', 'A line\n'.repeat(30)) }, { say: 'Reviewed.' });
    const card = await user.card();
    const appAddress = stage.platform.openApp?.(card);
    if (!appAddress) await (card.options.includes('Review') ? user.choose(card, 'Review') : user.say('/review'));
    const page = await review.open(appAddress ?? (await user.sees(/#code=[\da-f]{32}\s.*works once/s)).text);
    expect(task.events('outcome')).toEqual([]);
    await page.vote((await page.ask('change')).cards[0], 'allow');
    await user.sees('Reviewed.');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once']);
  },

  async task(stage: Stage) {
    const answer = 'Dev <dev@example.com> ran a && b on List<T> in 日本語 🎉';
    const task = await send(stage, { say: answer });
    await seesOnce(stage, answer);
    expect(task.events('prompt').map(({ text }) => text)).toEqual([expect.stringContaining(task.prompt)]);
  },

  async stream(stage: Stage) {
    const glimpsed = required(stage.platform.glimpsed);
    const task = await send(stage, { say: 'First half, ' }, { wait: true }, { say: 'second half.' });
    await stage.bridge.until('a preview', () => glimpsed().some((text) => text.includes('First half')));
    expect(task.events('end')).toEqual([]);
    task.release();
    await stage.user.sees('First half, second half.');
    await seesOnce(stage, 'First half');
  },

  async card(stage: Stage) {
    const command = 'npm test -- --grep "a<b" && echo *done*';
    const task = await send(stage, { ask: shell(command) }, { say: 'Left alone.' });
    const card = await stage.user.card(command);
    expect(card.options.slice(0, 2)).toEqual(['Allow', 'Reject']);
    expect(task.events('outcome')).toEqual([]);
    await stage.user.choose(card, 'Reject');
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    await stage.user.sees('Left alone.');
  },

  async 'tap or code'(stage: Stage) {
    const task = await send(stage, { ask: shell('npm run first') }, { ask: shell('npm run second') });
    await stage.user.choose(await stage.user.card('npm run first'), 'Allow');
    const second = await stage.user.card('npm run second');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once']);
    await stage.user.choose(second, 'Reject');
    expect((await task.event('outcome', 1)).outcome).toBe('reject_once');
    expect(task.events('prompt')).toHaveLength(1);
  },

  async 'timed grant'(stage: Stage) {
    const { user } = stage;
    await user.say('@shop');
    await user.sees('New tasks here go to');
    await user.say('/yolo 5m');
    await user.choose(await user.card('Grant ordinary work'), 'Grant it');
    await user.sees('granted ordinary work');
    const task = await send(stage, { ask: edit('notes.txt', 'hello\n') }, { ask: shell('git push --force') });
    const risky = await user.card('git push --force');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once']);
    await user.choose(risky, 'Reject');
    await stage.bridge.settled();
    await user.say('/lock');
    await user.sees('1 grant ended');
  },

  async question(stage: Stage) {
    const task = await send(stage, { question: { text: 'Which database?', options: ['SQLite', 'Postgres'] } });
    await stage.user.choose(await stage.user.card('Which database?'), 'Postgres');
    expect((await task.event('answer')).answer).toEqual({ action: 'accept', content: { question_0: 'Postgres' } });
  },

  async Retry(stage: Stage) {
    const task = await send(stage, { once: [{ crash: true }] }, { say: 'Second time lucky.' });
    const card = await stage.user.card();
    expect(task.events('prompt')).toHaveLength(1);
    await stage.user.choose(card, 'Retry');
    await stage.user.sees('Second time lucky.');
    expect(task.events('prompt')).toHaveLength(2);
  },

  async 'long answer'(stage: Stage) {
    const shownLines = () => stage.user.news().flatMap(({ text }) => text.match(/Line \d+ ends\./g) ?? []);
    const numbered = (count: number) => Array.from({ length: count }, (_, index) => `Line ${index} ends.`);
    const [split, filed] = [numbered(300), numbered(9000)];
    await send(stage, { say: split.join('\n') });
    await stage.user.sees('Line 299 ends.');
    await stage.bridge.settled();
    expect(shownLines()).toEqual(split);
    // Past three messages the whole is a file, after its opening.
    await send(stage, { say: filed.join('\n') });
    await stage.user.sees('Line 8999 ends.');
    await stage.bridge.settled();
    expect(shownLines().slice(-filed.length)).toEqual(filed);
  },

  async 'conclusion first'(stage: Stage) {
    const look = { tool: read('README.md') };
    await send(stage, { say: 'I will look first.' }, look, { say: 'The total is right.' });
    const { text } = await stage.user.sees('The total is right.');
    expect(text.indexOf('I will look first.')).toBeGreaterThan(text.indexOf('The total is right.'));
    // Narration that does not fit under the conclusion follows it as a file.
    await send(stage, { say: `${'I am still looking. '.repeat(400)}That was all.` }, look, { say: 'It adds up.' });
    await stage.user.sees('It adds up.');
    await stage.user.sees('That was all.');
  },

  async 'text typed at a card'(stage: Stage) {
    const { user } = stage;
    const task = await send(stage, { ask: shell('npm install') }, { wait: true }, { say: 'I will use pnpm.' });
    await user.card('npm install');
    await user.say('no, use pnpm');
    const offer = await user.card(/still waiting.*npm install.*as the reason/s);
    expect(task.events('outcome')).toEqual([]);
    await user.choose(offer, 'Reject with this');
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    expect((await task.event('steer')).text).toContain('no, use pnpm');
    task.release();
    await seesOnce(stage, 'I will use pnpm.');
    expect(user.news().filter(({ text }) => text.includes('Noted.'))).toEqual([]);
  },

  async 'overview with a card open'(stage: Stage) {
    const { bridge, user } = stage;
    const task = await send(stage, { ask: shell('git push') }, { say: 'Pushed.' });
    await user.card('git push');
    await user.say(`/ask ${bridge.agent.script([{ say: 'It is a list.' }]).prompt}`);
    await user.sees('It is a list.');
    await user.say('/status');
    const overview = await user.card(/Waiting for you.*asks: git push/s);
    expect(overview.text).not.toMatch(/^ok /m);
    await user.choose(overview, overview.options[0] ?? '');
    await user.choose(await user.card(/Run this command.*git push/s), 'Allow');
    expect((await task.event('outcome')).outcome).toBe('allow_once');
    await seesOnce(stage, 'Pushed.');
    expect(user.news().filter(({ text }) => text.includes('Waiting for you'))).toHaveLength(1);
  },

  async 'browsing files'({ user }: Stage) {
    await user.say('/file @shop');
    await user.choose(await user.card('shop has'), 'src/');
    await user.choose(await user.card('shop/src has'), 'cart.js');
    await user.sees('export const cart');
  },

  async 'usage limit'(stage: Stage) {
    await send(stage, { once: [{ error: { message: "You've hit your session limit" } }] }, { say: 'Back at work.' });
    const card = await stage.user.card('reached its usage limit');
    expect(card.options.join()).not.toContain('Sample');
    await stage.user.choose(card, 'Try now');
    await stage.user.sees('Back at work.');
  },

  async 'fork kept as a branch'({ bridge, user }: Stage) {
    const commit = 'echo black > dark.css && git add -A && git commit -qm "Add a dark theme"';
    await user.say(`/fork @shop ${bridge.agent.script([{ run: ['sh', '-c', commit] }, { say: 'Dark.' }]).prompt}`);
    expect((await user.card('Merge this into')).text).not.toMatch(/^no .*Discard/m);
    await user.say('/status');
    const overview = await user.card(/Waiting for you[\s┃]+✋ shop\+/);
    await user.choose(overview, overview.options.find((label) => label.startsWith('✋')) ?? '');
    await user.choose(await user.card('Merge this into'), 'Keep as a branch');
    await user.sees('caraka/add-a-dark-theme');
  },

  async attachment({ bridge, platform }: Stage) {
    const task = bridge.agent.script([{ wait: true }]);
    await required(platform.attach)('trace.log', 'TypeError: é is not a function\n', `@shop ${task.prompt}`);
    const prompt = await task.event('prompt');
    const inbox = readdirSync(bridge.home.inbox, { recursive: true, encoding: 'utf8' });
    const path = join(bridge.home.inbox, inbox.find((name) => name.endsWith('.log')) ?? '');
    const content = readFileSync(path, 'utf8');
    task.release();
    expect(prompt.text).toContain(path);
    expect(content).toBe('TypeError: é is not a function\n');
  },

  async stranger(stage: Stage) {
    const { bridge, user, platform } = stage;
    const theirs = bridge.agent.script([{ say: 'Not for you.' }]);
    await platform.say(`@shop ${theirs.prompt}`, 'stranger');
    await bridge.until('the refusal to be audited', () => bridge.audit('stranger.refused').length);
    const task = await send(stage, { ask: shell('npm run deploy') });
    const card = await user.card('npm run deploy');
    await user.choose(card, 'Allow', 'stranger');
    await user.choose(card, 'Reject');
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    await stage.bridge.settled();
    expect(theirs.events('prompt')).toEqual([]);
    expect(platform.seen('stranger')).toEqual([]);
  },

  async 'duplicate delivery'(stage: Stage) {
    const task = await send(stage, { say: 'Only once.' });
    await task.event('prompt');
    await required(stage.platform.redeliver)();
    // Messages arrive in order, so the repeat has been dealt with once a later one has.
    await send(stage, { say: 'After the repeat.' });
    await stage.user.sees('After the repeat.');
    await seesOnce(stage, 'Only once.');
    expect(task.events('prompt')).toHaveLength(1);
  },

  async 'rate limit'(stage: Stage) {
    const refusals = required(stage.platform.rateLimit)('Worth the wait.');
    await send(stage, { say: 'Worth the wait.' });
    await seesOnce(stage, 'Worth the wait.');
    // A preview may meet the limit as well as the answer. Any more would be a retry that did not wait.
    expect(refusals()).toBeOneOf([1, 2]);
  },

  async 'kill -9 mid-run'(stage: Stage) {
    const task = await send(stage, { wait: true }, { ask: shell('npm run build') }, { say: 'Survived.' });
    await task.event('wait');
    await stage.user.crash();
    task.release();
    await stage.user.choose(await stage.user.card('npm run build'), 'Allow');
    await seesOnce(stage, 'Survived.');
    expect(task.events('prompt')).toHaveLength(1);
    expect(task.events('cancel')).toEqual([]);
  },

  async 'kill -9 with a card open'(stage: Stage) {
    const task = await send(stage, { ask: shell('npm run lint') }, { say: 'Still there.' });
    const card = await stage.user.card('npm run lint');
    await stage.user.crash();
    await stage.user.choose(card, 'Allow');
    await seesOnce(stage, 'Still there.');
    expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once']);
  },
};

/** `cannot` gives the reason for each case that does not apply to the channel. */
export function conformance(
  name: string,
  start: () => Platform | Promise<Platform>,
  cannot: Partial<Record<keyof typeof CASES, string>> = {},
) {
  function playOnOneBridge(cases: Partial<typeof CASES>, config = {}) {
    let stage: Stage;
    beforeAll(async () => {
      const platform = await start();
      const bridge = await startBridgeOn(
        { platform },
        { workspaces: [{ slug: 'shop', files: SHOP_FILES }, 'blog'], config },
      );
      stage = { bridge, platform, user: bridge.users.platform };
    });
    afterAll(() => stage?.bridge.close());

    for (const [title, play] of Object.entries(cases)) {
      const why = cannot[title as keyof typeof CASES];
      if (why) it.skip(`${title}: ${why}`);
      else
        it(title, async () => {
          await play(stage);
          await stage.bridge.settled();
        });
    }
  }

  // The chooser shows only in a chat that has never picked a workspace, and every other case picks one.
  const { chooser, review, ...others } = CASES;
  describe(`${name}, in a new chat`, () => playOnOneBridge({ chooser, review }, WITH_REVIEW));
  describe(name, () => playOnOneBridge(others));
}
