// What the lists say about real work, and that their searches and filters find whatever they show.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { edit, type Step, shell } from '../../support/fakes/agent.ts';
import { OWNER } from '../../support/fakes/telegram.ts';
import { runDashboard, signIn, wordsOf } from './rig.ts';

let bridge: Bridge;
let dashboard: Awaited<ReturnType<typeof runDashboard>>;
let visit: Awaited<ReturnType<typeof signIn>>;

beforeAll(async () => {
  bridge = await startBridge({
    topics: false,
    workspaces: [{ slug: 'shop', files: { 'a.txt': 'old\n' }, allow: { commands: ['git fetch'] } }],
    config: { memory: { provider: 'local' } },
  });
  dashboard = await runDashboard(bridge.env);
  visit = await signIn(dashboard.link);
});
afterAll(async () => {
  await dashboard?.stop();
  await bridge?.close();
});

/** The text of each row of a list, newest first. */
async function rowsOf(panel: string, query: Record<string, string> = {}) {
  const page = await visit.text(`${panel}?${new URLSearchParams(query)}`);
  return (page.match(/<tr[^>]*><td.*?<\/tr>/gs) ?? []).map(wordsOf);
}
const newestRun = () => `${bridge.db().prepare('SELECT id FROM runs ORDER BY seq DESC').pluck().get()}`;
const pageOfNewestRun = async () => wordsOf(await visit.text(`runs/${newestRun()}`));

/** Runs a task to its end, and taps these buttons on its cards. */
async function runTask(opening: string, steps: Step[], ...buttons: string[]) {
  const { owner, agent } = bridge;
  owner.say(`${opening} ${agent.script([...steps, { say: 'Over.' }]).prompt}`);
  for (const button of buttons) owner.tap(await owner.card(), button);
  await owner.sees('Over.');
}

it('gives each run of a session its own title, and finds it by that title', async () => {
  await runTask('Fix the cart', []);
  await runTask('Now add a test', []);
  expect((await rowsOf('runs')).slice(0, 2)).toEqual([
    expect.stringContaining('Now add a test'),
    expect.stringContaining('Fix the cart'),
  ]);
  expect(await rowsOf('runs', { q: 'now add' })).toHaveLength(1);
  expect(await rowsOf('runs', { q: 'fix cart' })).toHaveLength(1);

  // An earlier release stored only the session's title.
  bridge.alter('UPDATE runs SET title = NULL');
  expect((await rowsOf('runs')).slice(0, 2)).toEqual([
    expect.stringMatching(/^ ?A later task in “Fix the cart/),
    expect.stringMatching(/^ ?Fix the cart/),
  ]);
});

it('titles a queued task as it was last edited, and without its secrets', async () => {
  const { owner, agent, tg } = bridge;
  const running = agent.script([{ wait: true }]);
  owner.say(running.prompt);
  await running.event('wait');
  tg.edit(owner.say('Typo'), `Use ${tg.token} ${agent.script([{ say: 'Over.' }]).prompt}`);
  await bridge.until('the edit', () => bridge.audit('run.edited').length);
  running.release();
  await owner.sees('Over.');
  expect((await rowsOf('runs'))[0]).toMatch(/^ ?Use \[redacted/);
});

it('finds a command with quotes, a name with an underscore and an id with its channel', async () => {
  const question = { text: 'Index user_id [or] *not*?', options: ['yes', 'no'] };
  await runTask('Commit', [{ ask: shell('git commit -m "fix cart" C:\\shop') }, { question }], 'Allow', 'yes');
  bridge.owner.say('/remember we use pnpm');
  await bridge.until('the note', async () => (await rowsOf('memory', { q: 'pnpm' })).length);

  for (const panel of ['audit', 'approvals'])
    expect((await rowsOf(panel, { q: 'git commit -m "fix cart" C:\\shop' }))[0], panel).toContain('git commit');
  expect(await rowsOf('approvals', { q: 'user_id [or] *not*?' })).toHaveLength(1);
  expect(await rowsOf('approvals', { q: 'user_id shop' })).toHaveLength(1);
  for (const panel of ['sessions', 'runs', 'approvals', 'memory']) {
    // A person who has a name is shown with their id in brackets.
    expect(await rowsOf(panel, { q: `(telegram:${OWNER})` }), panel).not.toEqual([]);
    expect(await rowsOf(panel, { q: `discord:${OWNER}` }), panel).toEqual([]);
  }
});

it('lists under a workspace its forks, and the notes, which apply in every workspace', async () => {
  await runTask('In a fork', []);
  bridge.owner.say('/remember we use tabs');
  await bridge.until('the note', async () => (await rowsOf('memory', { q: 'tabs' })).length);
  expect(await rowsOf('memory', { workspace: 'shop', q: 'tabs' })).toHaveLength(1);

  const moveTo = (workspace: string) =>
    bridge.alter(`UPDATE runs SET workspace = '${workspace}'; UPDATE sessions SET workspace = '${workspace}'`);
  try {
    for (const [workspace, isListed] of [
      ['shop+a1b2c3', true],
      ['shop-api', false],
    ] as const) {
      moveTo(workspace);
      for (const panel of ['runs', 'sessions'])
        expect((await rowsOf(panel, { workspace: 'shop' })).length > 0, `${workspace} in ${panel}`).toBe(isListed);
    }
  } finally {
    moveTo('shop');
  }
});

it('says why a run failed, and counts as failed only what the filter for failed runs lists', async () => {
  const { owner, agent } = bridge;
  owner.say(agent.script([{ error: { message: 'The quince model is overloaded' } }]).prompt);
  await owner.card('The task failed');
  expect(await pageOfNewestRun()).toContain('The quince model is overloaded');
  owner.say(agent.script([{ crash: true }]).prompt);
  await owner.card('The task was interrupted');
  expect(await rowsOf('runs', { state: 'failed' })).toHaveLength(1);
  expect(wordsOf(await visit.text(''))).toContain(' 1 failed');
});

it('says why a task with a file was not started', async () => {
  bridge.tg.document('dump.sql', Buffer.alloc(20 * 2 ** 20 + 1));
  await bridge.owner.sees('The task was not started');
  expect(await pageOfNewestRun()).toMatch(/What went wrong .*20 MB/);
});

it('shows the diff of an edit that a grant allowed, and who made the grant', async () => {
  const edits = [{ ask: edit('a.txt', 'first', 'old') }, { ask: edit('a.txt', 'quince', 'old') }];
  await runTask('Edit twice', [...edits, { ask: shell('git fetch') }], 'task');
  const page = await pageOfNewestRun();
  expect(page).toMatch(
    new RegExp(`Allowed by a grant Edit a.txt granted by telegram:${OWNER} a.txt \\+1 −1 1 old 1 quince`),
  );
  expect(page).toContain('Allowed by a grant git fetch granted in the config');
});

it('gives a date its year unless that is this year', async () => {
  await runTask('Today', []);
  const timeOfNewestRun = async () => /<time[^>]*>([^<]*)/.exec(await visit.text('runs'))[1];
  expect(await timeOfNewestRun()).not.toMatch(/\d{4}/);
  bridge.alter(`UPDATE runs SET createdAt = ${new Date(2024, 2, 5, 9, 30).getTime()} WHERE id = '${newestRun()}'`);
  expect(await timeOfNewestRun()).toMatch(/^5 Mar 2024.* 09:30$/);
});
