import { describe, expect, it } from 'vitest';
import { read, shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, startTeam } from './team.ts';

describe.each(CHANNEL_PAIRS)('a guest on %s', (here, there) => {
  it("has their card decided by one of the workspace's members, though a grant covers it", async () => {
    const team = await startTeam({
      workspaces: [{ slug: 'blog', allow: { commands: ['git fetch'] } }, 'shop'],
      people: { intern: { workspaces: ['blog'] }, dev: { workspaces: ['shop'] }, reviewer: { [here]: undefined } },
    });
    const [intern, reviewer, lead] = [team.intern[here], team.reviewer[there], team.lead[here]];
    const task = team.agent.script([{ ask: read('README.md') }, { ask: shell('git fetch') }, { say: 'Fetched.' }]);
    await intern.say(task.prompt);
    expect((await intern.sees('Waiting for lead or reviewer.')).options).toEqual([]);
    const card = await reviewer.card(/intern needs your decision.*git fetch/s);
    expect(card.options).toEqual(['Allow', 'Reject', 'Reject with a note']);
    await reviewer.choose(card, 'Allow');
    await intern.sees('Fetched.');
    for (const user of [intern, reviewer, lead]) await user.sees('Allowed by reviewer');
    expect(outcomesOf(task)).toEqual(['allow_once', 'allow_once']);
    expect(team.rows('choice.delivered').map(({ recipient }) => recipient)).toEqual(['lead', 'reviewer']);
  });

  it('needs two other people under secondApproval, and answers questions themselves', async () => {
    const team = await startTeam({ workspaces: [{ slug: 'shop', secondApproval: ['lead'] }] });
    const question = { text: 'Which branch?', options: ['main', 'next'] };
    const task = team.agent.script([{ question }, { ask: shell('git push -f') }, { say: 'Pushed.' }]);
    const intern = team.intern[here];
    await intern.say(task.prompt);
    await intern.choose(await intern.card('Which branch?'), 'next');
    for (const user of [team.dev[here], team.reviewer[here]]) {
      await user.choose(await user.card('git push'), 'Allow');
      await user.sees('Waiting for lead.');
    }
    expect(outcomesOf(task)).toEqual([]);
    await team.lead[here].choose(await team.lead[here].card('git push'), 'Allow');
    await intern.sees('Pushed.');
    expect(outcomesOf(task)).toEqual(['allow_once']);
  });
});
