import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { writeAtomically } from '../../../shared/base/files.ts';
import { commandIn } from '../../cli/command.ts';
import { startBridgeOn } from '../../conformance/driver.ts';
import { cloudPlatform } from '../../conformance/drivers/whatsapp.ts';
import { loadConfig } from '../../support/config.ts';
import { CHANNEL_PAIRS, IDS, startTeam } from './team.ts';

/** `client` is left out of the config, and plays the stranger. Agents are not contained, so a widening edit is held. */
async function startWithStranger({ people = {}, ...options } = {}) {
  const team = await startTeam({ people: { client: null, ...people }, config: { containment: false }, ...options });
  const caraka = commandIn(team.env);
  const configText = () => readFileSync(team.home.config, 'utf8');
  return {
    ...team,
    caraka,
    configText,
    editConfig: (edit) => writeAtomically(team.home.config, edit(configText())),
    entriesNamed: (name) => loadConfig(team.home).people.filter((entry) => entry.name === name),
    cardsOfKind: (kind) => team.rows('choice.offered').filter((row) => row.kind === kind),
    async invite(...words) {
      const { stdout, stderr } = await caraka('people', 'invite', ...words);
      expect(stderr).toBe('');
      return /caraka-join-\w+/.exec(stdout)[0];
    },
    /** Sends a stranger's message, and waits until the gateway has ignored it. */
    async sendIgnored(user, text) {
      const refusedBefore = team.rows('stranger.refused').length;
      await user.say(text);
      await team.until('the refusal', () => team.rows('stranger.refused').length > refusedBefore);
      await team.settled();
      expect(user.news()).toEqual([]);
    },
  };
}

describe.each(CHANNEL_PAIRS)('an invitation sent on %s', (channel, otherChannel) => {
  it('adds the person after one card, and works only once', async () => {
    const team = await startWithStranger();
    const [operator, invitee] = [team.lead.telegram, team.client[channel]];
    team.editConfig((text) => `# Our team\n${text}`);
    const code = await team.invite('sari', '--workspace', 'shop');
    await team.sendIgnored(invitee, `caraka-join-${'a'.repeat(20)}`);

    await invitee.say(channel === 'telegram' ? `/start ${code}` : code.toUpperCase());
    await invitee.sees('waiting for an operator');
    const card = await operator.card('Add sari to the team?');
    for (const part of ['Role: guest', 'Workspaces: shop', IDS.client[channel], 'Display name:'])
      expect(card.text).toContain(part);
    await team.sendIgnored(team.client[otherChannel], code);
    expect(team.entriesNamed('sari')).toEqual([]);

    await operator.choose(card, 'Confirm');
    await invitee.sees('Welcome, sari');
    await operator.sees('sari can now use Caraka');
    expect(team.entriesNamed('sari')).toEqual([
      { name: 'sari', role: 'guest', workspaces: ['shop'], ids: { [channel]: IDS.client[channel] } },
    ]);
    expect(team.configText()).toMatch(/^# Our team\n/);
    expect(team.cardsOfKind('config')).toEqual([]);
    await invitee.say('/ws');
    await invitee.sees('shop');

    const database = [team.home.database, `${team.home.database}-wal`].map((file) => readFileSync(file, 'latin1'));
    expect([...database, team.logs()].join().toLowerCase()).not.toContain(code);
  });

  it('takes both taps under secondApproval, and adds the person once through kills', async () => {
    const team = await startWithStranger({ workspaces: [{ slug: 'shop', secondApproval: ['reviewer'] }] });
    const [operator, second, invitee] = [team.lead.telegram, team.reviewer.telegram, team.client[channel]];
    await invitee.say(await team.invite('sari', '--role', 'member'));
    await operator.choose(await operator.card('Add sari'), 'Confirm');
    const secondCard = await second.card('Add sari');
    await team.settled();
    await team.kill('gateway');
    expect(team.entriesNamed('sari')).toEqual([]);

    await team.stop('agent-runner');
    await second.choose(secondCard, 'Confirm');
    await team.until('the decision', () => team.rows('choice.decided').length);
    await invitee.sees('waiting for an operator');
    await second.sees('Adding sari');
    await team.kill('gateway');
    await team.start('agent-runner');
    await invitee.sees('Welcome, sari');
    await team.settled();
    expect(team.entriesNamed('sari')).toHaveLength(1);
    expect(team.rows('invitation.closed')).toMatchObject([{ outcome: 'joined' }]);
    expect(team.cardsOfKind('config')).toEqual([]);
  });

  it('gives an existing person another id, and never replaces one', async () => {
    const team = await startWithStranger({ people: { dev: { [channel]: undefined } } });
    const operator = team.lead.telegram;
    await team.client[otherChannel].say(await team.invite('dev'));
    await team.client[otherChannel].sees('did not go through');
    await operator.sees(`dev already has an id on ${otherChannel}`);

    await team.dev[channel].say(await team.invite('Dev'));
    const card = await operator.card('Add another account to dev?');
    expect(card.text).toContain('all their rights');
    await operator.choose(card, 'Confirm');
    await team.dev[channel].sees('Welcome, dev');
    expect(team.entriesNamed('dev')).toEqual([{ name: 'dev', role: 'member', ids: IDS.dev }]);
  });

  it('is followed by a removal that takes effect with no card', async () => {
    const team = await startWithStranger({ workspaces: [{ slug: 'shop', secondApproval: ['reviewer', 'dev'] }] });
    const { stdout } = await team.caraka('people', 'remove', `${channel}:${IDS.dev[channel]}`);
    expect(stdout).toContain('Removed dev. Their cards');
    for (const user of Object.values(team.dev)) await team.sendIgnored(user, '/status');
    expect(team.cardsOfKind('config')).toEqual([]);
  });
});

it('carries no other edit through with a confirmed invitation', async () => {
  const team = await startWithStranger();
  const [operator, invitee] = [team.lead.telegram, team.client.discord];
  team.editConfig((text) => text.replace('role: guest', 'role: operator'));
  await operator.card('people.intern.role');
  await invitee.say(await team.invite('sari'));
  await operator.choose(await operator.card('Add sari'), 'Confirm');
  await operator.sees('another edit that is not in effect');
  expect((await operator.card('people.intern.role')).text).not.toContain('sari');
  expect(team.rows('config.applied')).toEqual([]);

  team.editConfig((text) => text.replace(/(name: intern\s+role: )operator/, '$1guest'));
  await invitee.sees('Welcome, sari');
});

it('adds nobody once the invitation is declined, cancelled or expired', async () => {
  const team = await startWithStranger();
  const [operator, invitee] = [team.lead.telegram, team.client.discord];
  const declinedCode = await team.invite('sari');
  await invitee.say(declinedCode);
  await operator.choose(await operator.card('Add sari'), 'Decline');
  await invitee.sees('did not go through');
  await team.sendIgnored(invitee, declinedCode);

  await invitee.say(await team.invite('budi'));
  await operator.card('Add budi');
  expect((await team.caraka('people')).stdout).toMatch(/budi +guest +all +an operator's tap/);
  expect((await team.caraka('people', 'remove', 'budi')).stdout).toContain('Cancelled the invitation');
  await operator.sees('cancelled or replaced');
  await invitee.sees('did not go through');

  const expiredCode = await team.invite('ani');
  team.alter('UPDATE invitations SET expiresAt = 1');
  await team.sendIgnored(invitee, expiredCode);
  expect(team.rows('config.applied')).toEqual([]);
});

it('keeps a code from agents, and leaves it valid, when someone with access sends it', async () => {
  const team = await startWithStranger();
  const code = await team.invite('sari');
  for (const user of Object.values(team.dev)) {
    await user.say(`what is ${code}?`);
    await user.sees('not sent to an agent');
  }
  expect(team.rows('run.queued')).toEqual([]);
  await team.client.telegram.say(code);
  await team.lead.telegram.card('Add sari');
});

it('says that a removed person still has access while the edit is held', async () => {
  const team = await startWithStranger({ workspaces: [{ slug: 'shop', secondApproval: ['reviewer'] }] });
  const { stdout, stderr } = await team.caraka('people', 'remove', 'reviewer', '--force');
  expect(stdout).not.toContain('Removed');
  expect(stderr).toMatch(/STILL HAS ACCESS.*ctl restart/s);
  await team.lead.telegram.card('workspaces.shop.secondApproval');
});

it('does not bring back a removed person when the runner returns without having answered', async () => {
  const team = await startWithStranger();
  const [operator, invitee] = [team.lead.telegram, team.client.discord];
  await invitee.say(await team.invite('sari'));
  await team.stop('agent-runner');
  await operator.choose(await operator.card('Add sari'), 'Confirm');
  await operator.sees('Adding sari');
  // This is the edit that a runner leaves behind if it is killed before it answers.
  await team.caraka('people', 'add', 'sari', `discord:${IDS.client.discord}`);
  await invitee.sees('Welcome, sari');
  await team.caraka('people', 'remove', 'sari');
  await team.start('agent-runner');
  await team.settled();
  expect(team.entriesNamed('sari')).toEqual([]);
});

it("takes a code through WhatsApp's Cloud API", async () => {
  const whatsapp = await cloudPlatform();
  const bridge = await startBridgeOn({ whatsapp });
  onTestFinished(bridge.close);
  const operator = bridge.users.whatsapp;
  // Meta delivers only to someone who has written in the last 24 hours.
  await operator.say('/ws');
  await operator.sees('shop');
  const { stdout } = await commandIn(bridge.env)('people', 'invite', 'sari');
  await whatsapp.say(/caraka-join-\w+/.exec(stdout)[0], 'stranger');
  await operator.choose(await operator.card('Add sari'), 'Confirm');
  await bridge.until('the welcome', () => whatsapp.seen('stranger').some(({ text }) => text.includes('Welcome')));
});
