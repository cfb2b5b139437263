import { describe, expect, it } from 'vitest';
import { confinedShell, withSandboxedAgent } from '../../support/agent-with-sandbox.ts';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, startTeam } from './team.ts';

const PUSH = 'git push --force origin main';
const shop = (settings) => ({ workspaces: [{ slug: 'shop', secondApproval: ['reviewer', 'lead'], ...settings }] });

describe.each(CHANNEL_PAIRS)('from %s', (here, there) => {
  it('needs the sender and one from the list, who gets the whole card', async () => {
    const team = await startTeam({ ...shop(), people: { reviewer: { [here]: undefined } } });
    const [dev, reviewer, lead] = [team.dev[here], team.reviewer[there], team.lead[here]];
    const task = team.agent.script([{ ask: shell(PUSH) }, { say: 'Pushed.' }]);
    await dev.say(task.prompt);
    const [own, second, spare] = await Promise.all([dev, reviewer, lead].map((user) => user.card(PUSH)));
    expect(own.text).toContain('Waiting for you, and for lead or reviewer.');
    expect(second.text).toContain(own.text.replace(/\s*⏳.*/s, '').replace(/^.*?(?=🔐)/s, ''));
    expect(second.options).toEqual(['Allow', 'Reject', 'Reject with a note']);

    await dev.choose(own, 'Allow');
    expect((await dev.sees(/dev chose “Allow”.*Waiting for lead or reviewer\./s)).options).not.toContain('Allow');
    await lead.sees(/dev asks for a second approval.*dev chose “Allow”.*Waiting for you or reviewer\./s);
    await dev.say('/status');
    await dev.sees(/Waiting for others.*Waiting for lead or reviewer/s);
    expect(outcomesOf(task)).toEqual([]);
    await reviewer.choose(second, 'Allow');
    await dev.sees('Pushed.');
    for (const user of [dev, reviewer, lead]) await user.sees('Allowed by dev and reviewer');
    await lead.choose(spare, 'Reject');
    await team.until('the late tap', () => team.rows('choice.refused')[0]);
    expect(outcomesOf(task)).toEqual(['allow_once']);
    expect([...team.rows('choice.voted'), ...team.rows('choice.decided')]).toMatchObject([
      { actor: `${here}:${dev.id}`, person: 'dev' },
      { actor: `${there}:${reviewer.id}`, person: 'reviewer' },
    ]);
  });

  it.each(['sender', 'second'])('ends at the Reject of the %s, after the other has allowed it', async (who) => {
    const team = await startTeam({
      ...shop({ secondApproval: ['reviewer'] }),
      people: { reviewer: { [here]: undefined } },
    });
    const users = [team.dev[here], team.reviewer[there]];
    const task = team.agent.script([{ ask: shell(PUSH) }, { say: 'Left it.' }]);
    await users[0].say(task.prompt);
    const [rejecter, allower] = who === 'sender' ? users : users.toReversed();
    await allower.choose(await allower.card(PUSH), 'Allow');
    await allower.sees('chose “Allow”');
    await rejecter.choose(await rejecter.card(PUSH), 'Reject');
    for (const user of users) await user.sees(`Rejected by ${who === 'sender' ? 'dev' : 'reviewer'}`);
    await users[0].sees('Left it.');
    expect(outcomesOf(task)).toEqual(['reject_once']);
  });

  it("takes the second approver's note in their own chat", async () => {
    const team = await startTeam({
      ...shop({ secondApproval: ['reviewer'] }),
      people: { reviewer: { [here]: undefined } },
    });
    const [dev, reviewer] = [team.dev[here], team.reviewer[there]];
    const task = team.agent.script([{ ask: shell(PUSH) }, { wait: true }]);
    await dev.say(task.prompt);
    await reviewer.choose(await reviewer.card(PUSH), 'Reject with a note');
    await Promise.all([reviewer.card('Send your note'), dev.sees('Rejected by reviewer')]);
    await reviewer.say('Open a pull request.');
    await Promise.all([task.event('outcome'), dev.sees('Rejected by reviewer: Open a pull request.')]);
    expect((await team.agent.event('steer')).text).toContain('Open a pull request.');
    expect([outcomesOf(task), team.rows('run.queued').length]).toEqual([['reject_once'], 1]);
    expect(team.rows('run.steered')).toMatchObject([{ person: 'reviewer' }]);
  });

  it('counts one person on two channels once, and takes a button from nobody else, in no other chat', async () => {
    const team = await startTeam({ ...shop(), people: { lead: { confirmOn: there } } });
    const [lead, reviewer] = [team.lead[here], team.reviewer[here]];
    const task = team.agent.script([{ ask: shell(PUSH) }, { say: 'Pushed.' }]);
    await lead.say(task.prompt);
    for (const user of [lead, team.lead[there]]) {
      await user.choose(await user.card(PUSH), 'Allow');
      await user.sees('lead chose');
    }
    await team.lead[there].sees('Waiting for reviewer.');

    const card = await reviewer.card(PUSH);
    const { view, tap } = here === 'telegram' ? team.tg : team.dc;
    const chatOf = ({ id }) => (here === 'telegram' ? Number(id) : team.dc.world.directChat(id).id);
    const [{ callback_data, custom_id }] = view(chatOf(reviewer)).at(-1).buttons;
    const tapIn = (owner, tapper) =>
      tap(view(chatOf(owner)).at(-1), callback_data ?? custom_id, here === 'telegram' ? Number(tapper.id) : tapper.id);
    tapIn(lead, lead);
    await team.until('the refusal', () => team.rows('choice.refused')[0]);
    await reviewer.choose(card, 'Allow', lead);
    await team.until('the second refusal', () => team.rows('choice.refused')[1] ?? team.rows('chat.refused')[0]);
    expect([team.rows('choice.refused')[0].why, outcomesOf(task)]).toEqual(['forged', []]);

    await reviewer.choose(card, 'Allow');
    await lead.sees('Pushed.');
    expect(outcomesOf(task)).toEqual(['allow_once']);
  });

  it('refuses a request for which there is no second person, and asks only the sender about an ordinary one', async () => {
    const team = await startTeam(shop({ secondApproval: ['lead'] }));
    const lead = team.lead[here];
    const task = team.agent.script([{ ask: shell(PUSH) }, { ask: shell('npm test') }, { say: 'Tested.' }]);
    await lead.say(task.prompt);
    await lead.sees(/Refused, because this needs a second person.*git push/);
    await lead.choose(await lead.card('npm test'), 'Allow');
    await lead.sees('Tested.');
    expect([outcomesOf(task), team.rows('choice.delivered')]).toEqual([['reject_once', 'allow_once'], []]);
    expect(team.rows('request.rejected')).toMatchObject([{ by: 'no-approver' }]);
  });

  it('makes a lasting grant only with both taps, and asks the second person only once it is chosen', async () => {
    const team = await startTeam({ ...shop(), people: { reviewer: { [here]: undefined } } });
    const [lead, reviewer] = [team.lead[here], team.reviewer[there]];
    const task = team.agent.script([{ ask: shell('git fetch') }, { ask: shell('git fetch') }, { say: 'Fetched.' }]);
    await lead.say(task.prompt);
    const card = await lead.card('git fetch');
    expect(team.rows('choice.delivered')).toEqual([]);
    await lead.choose(card, 'Allow always in this workspace');
    const second = await reviewer.card('lead chose “Allow always in this workspace”');
    expect([second.options.includes('Allow'), team.rows('trust.opened')]).toEqual([false, []]);
    await reviewer.choose(second, 'Allow always in this workspace');
    await lead.sees('Fetched.');
    expect([outcomesOf(task), team.rows('trust.opened').length]).toEqual([['allow_once', 'allow_once'], 1]);
  });

  it('needs no tap inside the sandbox, and both to leave it, whatever is granted', async () => {
    const settings = { sandbox: true, secondApproval: ['reviewer'], allow: { commands: ['git fetch'] } };
    const team = await startTeam(withSandboxedAgent(settings));
    const leaving = { ...confinedShell('git fetch'), rawInput: { command: 'git fetch', leave: true } };
    const task = team.agent.script([{ ask: confinedShell('node build.js') }, { ask: leaving }, { say: 'Fetched.' }]);
    const users = [team.dev[here], team.reviewer[here]];
    await users[0].say(task.prompt);
    for (const user of users) {
      const card = await user.card('git fetch');
      expect([card.options, outcomesOf(task)]).toEqual([['Allow', 'Reject', 'Reject with a note'], ['allow_once']]);
      await user.choose(card, 'Allow');
    }
    await users[0].sees('Fetched.');
    expect(team.rows('request.allowed').map(({ by }) => by)).toEqual(['sandbox', 'card']);
  });

  it('gives the second approver all of a request that is too long for a card', async () => {
    const team = await startTeam(shop());
    const command = `${PUSH} # ${'padding '.repeat(20_000)}\necho the-very-end`;
    await team.dev[here].say(team.agent.script([{ ask: shell(command) }]).prompt);
    await Promise.all([team.reviewer[here].sees('echo the-very-end'), team.reviewer[here].card()]);
  });

  it('applies to a card that was open when the setting came, and no longer once it has gone', async () => {
    const team = await startTeam();
    const task = team.agent.script([{ ask: shell(PUSH) }, { say: 'Pushed.' }]);
    const dev = team.dev[here];
    await dev.say(task.prompt);
    const card = await dev.card(PUSH);
    await team.restartWith({ workspaces: [{ ...team.workspaces[0], secondApproval: ['reviewer'] }] });
    await team.reviewer[here].card(PUSH);
    await dev.choose(card, 'Allow');
    await dev.sees('Waiting for reviewer.');
    expect(outcomesOf(task)).toEqual([]);
    await team.restartWith({ workspaces: team.workspaces });
    await Promise.all([dev.sees('Pushed.'), team.reviewer[here].sees('Allowed by dev')]);
    expect(outcomesOf(task)).toEqual(['allow_once']);
  });

  it('refuses an agent that may act without asking', async () => {
    const team = await startTeam({
      ...shop({ agent: 'bold' }),
      prepare: (home) => home.writePreset({ id: 'bold', acp: { command: process.execPath, args: ['-e', ''] } }),
    });
    await team.lead[here].say('Fix the cart');
    await team.lead[here].sees('could not ask for the second tap');
    expect(team.rows('run.refused')).toMatchObject([{ why: 'second tap' }]);
  });
});
