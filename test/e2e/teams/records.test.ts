// Receipts, `caraka audit`, the dashboard and a restored backup tell the same story of who got a card and who voted.
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { commandIn } from '../../cli/command.ts';
import { runDashboard, signIn } from '../../services/dashboard/rig.ts';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, IDS, peopleWith, startTeam } from './team.ts';

const DANGEROUS = 'git push --force';
const shopWith = (settings) => ({ workspaces: [{ slug: 'shop', ...settings }] });
const named = (name, channel) => `${name} (${channel}:${IDS[name][channel]})`;

async function start(options) {
  const team = await startTeam(options);
  const dashboard = await runDashboard(team.env);
  onTestFinished(async () => {
    await dashboard.stop();
  });
  const { text } = await signIn(dashboard.link);
  const caraka = commandIn(team.env);
  const words = async (path) => (await text(path)).replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
  const firstCard = () => `${team.audit('request.asked')[0].id}`;
  return {
    ...team,
    caraka,
    words,
    runPage: () => words(`runs/${team.db().prepare('SELECT id FROM runs').pluck().get()}`),
    receipt: async (id = firstCard()) => (await caraka('audit', 'receipt', id)).stdout,
    receiptJson: async () => JSON.parse((await caraka('audit', 'receipt', firstCard(), '--json')).stdout),
    ask: (user) => user.say(team.agent.script([{ ask: shell(DANGEROUS) }, { say: 'Over.' }]).prompt),
    recorded: (event) => team.until(event, () => team.audit(event)[0]),
  };
}

it.each(CHANNEL_PAIRS)('shows both votes on %s, by the names of that time', async (channel) => {
  const team = await start(shopWith({ secondApproval: ['reviewer'], escalateTo: ['lead'] }));
  const [dev, reviewer] = [team.dev[channel], team.reviewer[channel]];
  const [devName, reviewerName] = [named('dev', channel), named('reviewer', channel)];
  await team.ask(dev);
  const card = await dev.card(DANGEROUS);
  expect(await team.words('')).toContain(`waiting for ${devName}, ${reviewerName}`);
  await dev.choose(card, 'Allow');
  await team.recorded('choice.voted');
  expect(await team.words('approvals')).toContain(`Undecided waiting for ${reviewerName} shop`);
  expect(await team.receipt()).toMatch(/Vote +Allow, dev .*\nOutcome +open/);
  await reviewer.choose(await reviewer.card(DANGEROUS), 'Allow');
  await dev.sees('Over.');
  expect(await team.words('policy')).toContain('second approval by reviewer · escalates to lead');
  expect(await team.words('sessions?q=DEV')).toContain(devName);
  expect(await team.words('runs?q=dev')).toContain(devName);
  expect(await team.words('runs?q=reviewer')).toContain('Nothing matches');

  await team.restartWith({ people: peopleWith({ dev: { name: 'renamed' } }) });
  expect(await team.words('approvals?q=reviewer')).toContain(`Allowed ${devName}, ${reviewerName}`);
  expect(await team.words('approvals?q=intern')).toContain('Nothing matches');
  expect(await team.words('audit?q=reviewer')).toContain(reviewerName);
  const runPage = await team.runPage();
  for (const part of [`From ${devName}`, `Sent to ${reviewerName} · as second approver`, `${devName} chose Allow`])
    expect(runPage).toContain(part);
  expect(await team.receiptJson()).toMatchObject({
    deliveries: [
      { person: 'dev', why: 'own' },
      { person: 'reviewer', to: `${channel}:${reviewer.id}`, why: 'second' },
    ],
    votes: [
      { person: 'dev', by: `${channel}:${dev.id}`, value: 'allow' },
      { person: 'reviewer', value: 'allow' },
    ],
    faults: [],
  });
  const listed = (await team.caraka('audit', '--person', 'Reviewer', '--event', 'choice')).stdout.trim().split('\n');
  expect(listed).toEqual([expect.stringContaining('choice.delivered'), expect.stringContaining(reviewerName)]);
  expect((await team.caraka('audit', '--person', 'review')).stdout).toBe('');

  team.alter("UPDATE votes SET voter = '1' WHERE person = 'dev'");
  expect((await team.receiptJson()).faults).toEqual(['decision']);
});

it.each(CHANNEL_PAIRS)('awaits a tap on %s until it is confirmed on %s', async (channel, other) => {
  const team = await start({ people: { dev: { confirmOn: other, workspaces: ['shop'] } } });
  await team.ask(team.dev[channel]);
  await team.dev[channel].choose(await team.dev[channel].card(DANGEROUS), 'Allow');
  await team.recorded('choice.voted');
  expect(await team.runPage()).toContain(`Undecided waiting for ${named('dev', other)}`);
  await team.dev[other].choose(await team.dev[other].card(DANGEROUS), 'Allow');
  await team.recorded('request.allowed');
  expect(await team.receipt()).toMatch(
    new RegExp(`to confirm on a second channel.*Vote +Allow, dev \\(${channel}.*Vote +Allow, dev \\(${other}.*✔`, 's'),
  );
  expect(await team.words('policy')).toContain(
    `discord:${IDS.dev.discord} · only in shop · confirms on ${other} Member`,
  );
});

it("counts a second approver's rejection with a note once", async () => {
  const team = await start(shopWith({ secondApproval: ['reviewer'] }));
  const [dev, reviewer] = [team.dev.telegram, team.reviewer.telegram];
  await team.ask(dev);
  await dev.choose(await dev.card(DANGEROUS), 'Allow');
  await team.recorded('choice.voted');
  await reviewer.choose(await reviewer.card(DANGEROUS), 'Reject with a note');
  await reviewer.card();
  await reviewer.say('not on a Friday');
  await team.recorded('request.rejected');
  const approvals = await team.words('approvals');
  expect(approvals).toContain(`chose Reject with a note Rejected ${named('reviewer', 'telegram')} shop`);
  expect(approvals.split(DANGEROUS)).toHaveLength(2);
  expect(await team.receipt()).toMatch(/Vote +Allow, dev.*\nVote +Reject with a note, reviewer/);
});

it("shows a guest's card with its voided delivery, and keeps it through a restore", async () => {
  const team = await start({ people: { dev: null } });
  await team.ask(team.intern.discord);
  const card = await team.lead.discord.card(DANGEROUS);
  await team.restartWith({ people: peopleWith({ dev: null, reviewer: null }) });
  expect(await team.runPage()).toContain(`Undecided waiting for ${named('lead', 'discord')} The prompt`);
  await team.lead.discord.choose(card, 'Allow');
  await team.intern.discord.sees('Over.');
  expect(await team.runPage()).toContain(`${named('intern', 'discord')} · where it was asked · without a vote`);
  const receipt = await team.receipt();
  expect(receipt).toMatch(
    /Offered to +intern .*Offered to +reviewer .*to decide, voided\*.*Outcome +Allow, lead .*not signed/s,
  );

  const approvals = await team.words('approvals');
  const file = join(team.home.base, 'backup');
  await team.caraka('backup', file);
  for (const name of ['gateway', 'agent-runner', 'channel-telegram', 'channel-discord']) await team.stop(name);
  team.alter('DELETE FROM deliveries; DELETE FROM votes');
  expect(await team.caraka('restore', file, '--yes')).toMatchObject({ code: 0 });
  expect([await team.receipt(), await team.words('approvals')]).toEqual([
    receipt,
    expect.stringContaining(approvals.slice(approvals.indexOf(DANGEROUS))),
  ]);
});

it('shows a card that followed its person, since their channel was down', async () => {
  const team = await start({ agent: { held: true } });
  await team.ask(team.dev.telegram);
  await team.recorded('run.queued');
  await team.stop('channel-telegram');
  team.agent.configure({});
  await team.dev.discord.choose(await team.dev.discord.card(DANGEROUS), 'Reject');
  await team.recorded('request.rejected');
  expect(await team.receipt()).toMatch(/dev \(discord.*escalated: channel down.*Outcome +Reject, dev \(discord/s);
  expect(await team.words('approvals')).toContain(`Sent to ${named('dev', 'discord')} · escalated: channel down`);
});

it('gives a receipt for a request that got no card, since too few could decide it', async () => {
  const team = await start(shopWith({ secondApproval: ['reviewer'] }));
  await team.ask(team.reviewer.telegram);
  const refusal = await team.recorded('request.rejected');
  expect(await team.receipt(`${refusal.id}`)).toMatch(/git push --force.*Outcome +Refused: too few people.*✔/s);
  expect(await team.runPage()).toContain('Refused: too few people could decide');
});

it('shows a card as refused once its only decider is removed', async () => {
  const people = { dev: null, lead: { workspaces: ['blog'] }, intern: { workspaces: ['shop'] } };
  const team = await start({ people, workspaces: ['shop', 'blog'] });
  await team.ask(team.intern.telegram);
  await team.reviewer.telegram.card(DANGEROUS);
  await team.restartWith({ people: peopleWith({ ...people, reviewer: null }) });
  await team.recorded('request.rejected');
  expect(await team.words('approvals?outcome=noApprover')).toContain('Refused: too few approvers shop');
  expect(await team.receiptJson()).toMatchObject({ outcome: 'withdrawn', refused: 'no-approver', votes: [] });
});
