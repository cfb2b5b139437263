// What a team had in 1.1.0 goes on under today's code. That release recorded the archive, in the way that
// goes-on.test.ts describes. It has three people, a turn with one file undone in shop, a lasting grant, a cost of $30
// and a fork in blog, a sandbox and a half-voted card in api, a sign-in to the review page, and a backup of all that.
import { execSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { commandIn } from '../cli/command.ts';
import { withSandboxedAgent } from '../support/agent-with-sandbox.ts';
import { createClock } from '../support/clock.ts';
import { shell } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';
import { connectReview } from '../support/review-peer.ts';
import { outsideOf, unpack, upgrade } from './upgrade.ts';

const ARCHIVE = '1.1.0/team';
const [MEMBER, GUEST] = [1002, 1003];
const FIVE_YEARS = 5 * 365 * 86_400_000;
const { options, signIn, stoppedAt } = outsideOf(ARCHIVE);

describe("a team's home", () => {
  let bridge;
  const sh = (slug, command) =>
    execSync(command, { cwd: join(bridge.home.base, 'work', slug), env: bridge.env, encoding: 'utf8' });

  beforeAll(async () => {
    bridge = await upgrade(ARCHIVE, { ...options, prepare: withSandboxedAgent().prepare });
    for (const chat of [MEMBER, GUEST]) bridge.tg.setChat(chat);
  });
  afterEach(() => bridge.expectNoTrouble());
  afterAll(() => bridge.close());

  it('shows the turn to the page that was signed in, and then undoes the rest of it', async () => {
    const review = connectReview(bridge);
    onTestFinished(review.close);
    const page = review.pageOf(signIn.token, signIn.change);
    expect(JSON.stringify(await page.read(['cart.ts']))).toMatch(/round\(round\(total\)\).*round\(total\)/);

    const operator = bridge.tapOld('evidence', 'Diff');
    await operator.sees(/\+Soon.*\+round\(total\)/s);
    operator.tap(await operator.card('📊'), 'Undo');
    operator.tap(await operator.card('Undo this task'), 'Undo');
    await operator.sees('Undone: 2 files restored, 1 commit taken back.');
    expect(sh('shop', 'git status --short; git log --format=%s; cat cart.ts prices.txt')).toBe(
      'Start\nround(round(total))\ntea 2\n',
    );
  });

  it('keeps the sandbox on, until the second tap on the card that had one', async () => {
    const operator = bridge.person();
    operator.say('/grants');
    await operator.sees(/api.*\/sandbox off/s);

    const sari = bridge.person({ from: MEMBER });
    sari.tap(bridge.oldCard('secondVote'), 'Turn off');
    await operator.sees(/lead and sari/);
    expect(bridge.audit('sandbox.switched').map(({ detail }) => JSON.parse(detail).isOn)).toEqual([true, false]);
  });

  it('runs what the lasting grant covers without a card, and adds to the cost of the day', async () => {
    const usage = { used: 1, size: 2, cost: { amount: 42, currency: 'USD' } };
    const task = bridge.agent.script([{ ask: shell('git fetch') }, { usage }, { say: 'Fetched again.' }]);
    const operator = bridge.person({ thread: bridge.oldCard('grant').thread });
    operator.say(task.prompt);
    await operator.sees('Fetched again.');
    expect(task.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
    operator.say('/usage');
    await operator.sees('$42.00 of $100.00');
  });

  it("continues the guest's session, in which the grant skips no card", async () => {
    const task = bridge.agent.script([{ ask: shell('git fetch') }, { say: 'Left it.' }]);
    const operator = bridge.person();
    const intern = bridge.person({ from: GUEST, thread: bridge.tg.topics(GUEST)[0].id });
    intern.say(task.prompt);
    operator.tap(await operator.card(/intern.*git fetch/s), 'Reject');
    await intern.sees('Left it.');
    expect(task.events('outcome')).toMatchObject([{ outcome: 'reject_once' }]);
  });

  it('merges the fork', async () => {
    await bridge.tapOld('fork', 'Merge').sees('Merged into main');
    expect(sh('blog', 'git show main:post.md')).toBe('Hello\n');
  });

  it('extends the audit log', async () => {
    expect((await commandIn(bridge.env)('audit', 'verify')).code).toBe(0);
  });
});

it.each([
  ['its own home', true, ['git fetch']],
  ['a new machine', false, []],
])('restores the backup on %s, years later', async (_, keepsHome, grants) => {
  const home = makeHome();
  onTestFinished(home.remove);
  unpack(ARCHIVE, home);
  if (!keepsHome) rmSync(home.root, { recursive: true });
  const clock = createClock(stoppedAt + FIVE_YEARS - Date.now());
  onTestFinished(clock.remove);
  const caraka = commandIn({ ...home.env, ...clock.env });

  expect((await caraka('restore', join(home.base, 'caraka.backup'), '--yes', '--with-schedules')).code).toBe(0);
  expect((await caraka('audit', 'verify')).code).toBe(0);
  expect((await caraka('people', 'list')).stdout).toMatch(/lead.*operator.*sari.*member.*intern.*guest/s);
  expect(readFileSync(join(home.secrets, 'telegram.token'), 'utf8')).toContain('made-up');
  const database = new Database(home.database, { readonly: true });
  onTestFinished(() => database.close());
  const column = (query) => database.prepare(query).pluck().all();
  expect(column("SELECT text FROM memories WHERE kind = 'note'")).toEqual(['we deploy on Fridays']);
  expect(column('SELECT typed FROM schedules')).toEqual(['daily 09:00']);
  expect(column('SELECT value FROM grants')).toEqual(grants);
});
