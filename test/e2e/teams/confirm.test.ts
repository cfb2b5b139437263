import { describe, expect, it } from 'vitest';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, startTeam } from './team.ts';

const PUSH = 'git push --force origin main';

describe.each(CHANNEL_PAIRS)('from %s', (here, there) => {
  it.each([here, there])('needs a tap on each of two channels, with confirmOn: %s', async (confirmOn) => {
    const team = await startTeam({ people: { dev: { confirmOn } } });
    const [own, other] = [team.dev[here], team.dev[there]];
    const task = team.agent.script([{ ask: shell('npm test') }, { ask: shell(PUSH) }, { say: 'Pushed.' }]);
    await own.say(task.prompt);
    await own.choose(await own.card('npm test'), 'Allow');
    const card = await own.card(PUSH);
    await own.choose(card, 'Allow');
    await own.sees(
      confirmOn === here ? 'Waiting for you on another channel.' : new RegExp(`Waiting for you on ${there}`, 'i'),
    );
    await own.choose(card, 'Allow');
    const copy = await other.card(PUSH);
    expect(outcomesOf(task)).toEqual(['allow_once']);
    await other.choose(copy, 'Allow');
    await own.sees('Pushed.');
    await other.sees('Allowed by dev');
    expect(outcomesOf(task)).toEqual(['allow_once', 'allow_once']);
    expect(team.rows('choice.delivered')).toMatchObject([{ why: 'confirm', to: `${there}:${other.id}` }]);
  });

  it('needs both taps to turn the sandbox off', async () => {
    const team = await startTeam({
      people: { lead: { confirmOn: there } },
      workspaces: [{ slug: 'shop', sandbox: true }],
    });
    const [own, other] = [team.lead[here], team.lead[there]];
    await own.say('/sandbox off');
    await own.choose(await own.card(), 'Turn off');
    const copy = await other.card('lead chose “Turn off”');
    expect(team.rows('sandbox.switched')).toEqual([]);
    await other.choose(copy, 'Turn off');
    for (const user of [own, other]) await user.sees('Decided by lead');
    expect(team.rows('sandbox.switched')).toMatchObject([{ isOn: false, person: 'lead' }]);
  });
});
