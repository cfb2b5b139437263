// The dashboard must agree with the gateway and the runner: on states, on what came of a card, and on what needs no card.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { confinedShell, withSandboxedAgent } from '../../support/agent-with-sandbox.ts';
import { startBridge } from '../../support/bridge.ts';
import { createClock } from '../../support/clock.ts';
import { shell } from '../../support/fakes/agent.ts';
import { OWNER, ROOM } from '../../support/fakes/telegram.ts';
import { runDashboard, signIn, wordsOf } from './rig.ts';

const withAgentThatNeverAsks = {
  workspaces: [{ slug: 'shop', agent: 'bold' }],
  prepare(home) {
    const args = [join(import.meta.dirname, '../../support/fakes/agent.mjs'), join(home.base, 'agent')];
    home.writePreset({ id: 'bold', acp: { command: process.execPath, args } });
  },
};

async function start(options?: Parameters<typeof startBridge>[0]) {
  const bridge = await startBridge(options);
  onTestFinished(() => bridge.close());
  const dashboard = await runDashboard(bridge.env);
  onTestFinished(async () => {
    await dashboard.stop();
  });
  const { text } = await signIn(dashboard.link);
  return {
    ...bridge,
    words: async (path: string) => wordsOf(await text(path)),
    /** The labels of the page's badges, newest row first. */
    badges: async (path: string) =>
      Array.from((await text(path)).matchAll(/class="badge[^>]*>([^<]*)/g), ([, word]) => word),
    async becomeReadOnly() {
      bridge.configure({ telegram: { modes: { [OWNER]: 'read-only' } } });
      await bridge.stop('gateway');
      await bridge.start('gateway');
    },
  };
}

it('shows an Allow as refused if its sender had become read-only, and as allowed only on record', async () => {
  const { owner, agent, badges, becomeReadOnly, db, alter } = await start();
  owner.say(agent.script([{ ask: shell('rm a') }, { ask: shell('rm b') }, { say: 'Over.' }]).prompt);
  owner.tap(await owner.card('rm a'), 'Allow');
  const second = await owner.card('rm b');
  await becomeReadOnly();
  owner.tap(second, 'Allow');
  await owner.sees('Over.');
  expect(await badges('approvals')).toEqual(['Refused: read-only', 'Allowed']);
  expect(await badges('approvals?outcome=allow')).toEqual(['Allowed']);
  expect(await badges(`runs/${db().prepare('SELECT id FROM runs').pluck().get()}`)).toContain('Refused: read-only');

  // A tap after the run has ended closes the card but records no decision. Changing the ids hides the recorded decisions.
  alter("DELETE FROM deliveries; DELETE FROM votes; UPDATE choices SET id = id || '-late' WHERE kind = 'permission'");
  expect(await badges('approvals')).toEqual(['Too late: the run had ended', 'Too late: the run had ended']);
});

it('tells a skipped question from an answer, and lists a question once however many options were ticked', async () => {
  const { owner, agent, badges } = await start();
  const one = { text: 'Which one?', options: ['red', 'blue'] };
  const some = { text: 'Which ones?', options: ['red', 'blue'], multiple: true };
  owner.say(agent.script([{ question: [one, one, some, some] }, { say: 'Over.' }]).prompt);
  for (const label of ['Skip', 'red', 'blue', 'Done', 'Done']) owner.tap(await owner.card('Which'), label);
  await owner.sees('Over.');
  expect((await badges('approvals')).reverse()).toEqual(['Skipped', 'Answered', 'Answered', 'Skipped']);
});

it('lists a consent while it is in force, and never says that an agent that does not ask needs cards', async () => {
  const { owner, words, badges, becomeReadOnly } = await start(withAgentThatNeverAsks);
  const before = await words('policy');
  expect(before).not.toContain('Every change needs a card');
  expect(before).toContain('Caraka has no proof that this agent asks first.');
  owner.say('tidy up');
  owner.tap(await owner.card('can act without approval'), 'Run');
  await owner.sees('Noted.');
  expect(await words('policy')).toMatch(
    new RegExp(`shop: bold runs without approval telegram:${OWNER} · tidy up Runs without approval`),
  );

  owner.say('/lock');
  await owner.sees('1 grant ended');
  expect(await badges('policy')).not.toContain('Runs without approval');
  owner.say('go on');
  const again = await owner.card('can act without approval');
  await becomeReadOnly();
  owner.tap(again, 'Run');
  await owner.sees('read-only');
  expect(await badges('approvals')).toEqual(['Refused: read-only', 'Runs without approval']);
  expect(await words('approvals')).toMatch(/Any outcome .*Runs without approval .*Up to/);
  expect(await badges('approvals?outcome=consented')).toEqual(['Runs without approval']);
});

it('lists the grants that /grants does, shows them suspended under a lock, and says what a card granted', async () => {
  const { owner, agent, words, badges } = await start({
    workspaces: [{ slug: 'shop', sandbox: false, allow: { hosts: ['registry.example'] } }],
  });
  owner.say(agent.script([{ ask: [shell('gh pr view 1'), shell('gh pr view 2')] }, { say: 'Over.' }]).prompt);
  owner.tap(await owner.card('gh pr view 2'), 'always');
  await owner.sees('Over.');
  expect(await badges('approvals')).toEqual(['Allowed always', 'Allowed by a later grant']);
  owner.say('/grants');
  await owner.card(/gh pr view commands · always.*registry.example · always, from the config/s);
  expect(await words('policy')).toMatch(/gh pr view commands.* Always .*registry.example.* From the config/);
  owner.say('/lock');
  await owner.sees('2 lasting grants suspended');
  expect((await badges('policy')).filter((badge) => badge === 'Suspended by a lock')).toHaveLength(2);
});

it("shows the whole of a command that had no card, counts the sandbox's work, and lists the budget's card", async () => {
  const { owner, agent, words, badges, db } = await start(withSandboxedAgent({ sandbox: true }));
  const command = `./run.sh ${'word '.repeat(600)}last`;
  const usage = { used: 1, size: 2, cost: { amount: 150, currency: 'USD' } };
  owner.say(agent.script([{ ask: confinedShell(command) }, { usage }]).prompt);
  const budgetCard = await owner.card('Daily cost limit reached');
  expect(await words(`runs/${db().prepare('SELECT id FROM runs').pluck().get()}`)).toContain(command);
  expect(await words('')).toMatch(/Open cards 1 .*Open cards Daily cost limit reached.*Allowed inside the sandbox 1 /);
  owner.tap(budgetCard, 'Allow');
  await owner.sees('is allowed for today');
  expect(await badges('approvals')).toEqual(['Allowed']);
});

it('says that every change needs a card only until an agent is caught editing unasked', async () => {
  const { words, alter } = await start();
  expect(await words('policy')).toContain('Every change needs a card');
  alter("INSERT INTO caught VALUES ('shop', 'scripted')");
  const after = await words('policy');
  expect(after).not.toContain('Every change needs a card');
  expect(after).toContain('It has acted in this workspace without approval before.');
});

it('shows the workspaces of each group', async () => {
  const { words, alter } = await start({ workspaces: [{ slug: 'shop' }, { slug: 'blog' }] });
  alter('DELETE FROM roomWorkspaces');
  expect(await words('policy')).toContain(`telegram:${ROOM} Group with no workspace, so it is not served`);
  alter(
    `INSERT INTO roomWorkspaces VALUES ('channel-telegram', '${ROOM}', 'blog'), ('channel-telegram', '${ROOM}', 'gone')`,
  );
  expect(await words('policy')).toContain(`telegram:${ROOM} Group, for the people above, in blog Assisted`);
});

it('shows a session as paused while a follow-up waits behind its paused task', async () => {
  const clock = createClock();
  onTestFinished(clock.remove);
  const { owner, agent, person, badges } = await start({ config: { limits: { cardMinutes: 5 } }, env: clock.env });
  owner.say(agent.script([{ ask: shell('rm a') }]).prompt);
  await owner.card('rm a');
  owner.say('and then this');
  await owner.sees('number 1');
  clock.set(6 * 60_000);
  const elsewhere = person();
  elsewhere.say('something else');
  await elsewhere.sees('Noted.');
  expect(await badges('runs')).toEqual(['Done', 'Waits for Resume', 'Paused']);
  expect(await badges('sessions')).toEqual(['Done', 'Paused']);
});

it('gives a session the state that /status does, when its newest task was taken out of the queue', async () => {
  const { owner, agent, badges } = await start({ topics: false });
  owner.say(agent.script([{ ask: shell('rm a') }, { say: 'Over.' }]).prompt);
  const card = await owner.card('rm a');
  owner.say('and then this');
  await owner.sees('number 1');
  owner.say('/queue');
  owner.tap(await owner.card('and then this'), 'Remove');
  await owner.sees('was removed');
  owner.tap(card, 'Allow');
  await owner.sees('Over.');
  owner.say('/status');
  await owner.sees(': done');
  expect(await badges('runs')).toEqual(['Cancelled', 'Done']);
  expect(await badges('sessions')).toEqual(['Done']);
});

it('does not call a session done while it has background jobs', async () => {
  const { owner, badges, alter, db, until } = await start({ topics: false });
  owner.say('start the server');
  await until('the run to end', () => db().prepare('SELECT endedAt FROM runs').pluck().get());
  alter(`INSERT INTO jobs (session, titles, since) SELECT id, '["npm start"]', 0 FROM sessions`);
  expect(await badges('sessions')).toEqual(['Background jobs']);
});

it('calls the session of an interrupted run failed, as /status does', async () => {
  const { owner, badges, alter, db, until } = await start({ topics: false });
  owner.say('tidy up');
  await until('the run to end', () => db().prepare('SELECT endedAt FROM runs').pluck().get());
  alter("UPDATE runs SET state = 'interrupted'");
  owner.say('/status');
  await owner.sees(': failed');
  expect(await badges('sessions')).toEqual(['Failed']);
});

it('lists every card that the overview counts as open, and a rejection with a note once', async () => {
  const { owner, agent, words, badges } = await start({ topics: false });
  owner.say(agent.script([{ ask: shell('rm a') }, { say: 'Over.' }]).prompt);
  owner.tap(await owner.card('rm a'), 'Reject with a note');
  await owner.sees('note for');
  expect(await words('')).toContain('Open cards 1 ');
  expect(await badges('approvals?outcome=open')).toEqual(['Undecided']);
  owner.say('not that file');
  await owner.sees('Over.');
  expect(await badges('approvals')).toEqual(['Rejected']);
});

it('warns of an agent that falls back to its command line because Node is too old', async () => {
  const { owner, words } = await start({
    workspaces: [{ slug: 'shop', agent: 'modern' }],
    prepare: (home) =>
      home.writePreset({
        id: 'modern',
        acp: { command: process.execPath, asksPermission: true, node: 999 },
        cli: { command: process.execPath, args: ['{prompt}'] },
      }),
  });
  owner.say('tidy up');
  await owner.card('can act without approval');
  const page = await words('policy');
  expect(page).not.toContain('Every change needs a card');
  expect(page).toContain('Might not ask');
});

it('lists under errors and refusals a request that a read-only chat refused', async () => {
  const { owner, agent, words, becomeReadOnly } = await start();
  await becomeReadOnly();
  owner.say(agent.script([{ ask: shell('rm a') }, { say: 'Over.' }]).prompt);
  await owner.sees('Over.');
  expect(await words('audit?kind=trouble')).toContain('request.rejected');
});
