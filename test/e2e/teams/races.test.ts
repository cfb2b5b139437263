// Whatever happens around a vote, a request gets exactly one outcome.
import { describe, expect, it } from 'vitest';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, peopleWith, startTeam } from './team.ts';

const decisionsIn = (team) => [...team.rows('request.allowed'), ...team.rows('request.rejected')];

describe.each(CHANNEL_PAIRS)('from %s', (here, there) => {
  const people = { reviewer: { [here]: undefined }, client: { role: 'member', [here]: undefined } };

  /** `dev` sends a task whose request `reviewer` or `client`, on the other channel, must allow too. */
  async function startWithOpenCard(secondApproval = ['reviewer', 'client']) {
    const team = await startTeam({ workspaces: [{ slug: 'shop', secondApproval }], people });
    const task = team.agent.script([{ ask: shell('git push -f') }, { say: 'Finished.' }]);
    await team.dev[here].say(task.prompt);
    async function withCard(user) {
      const card = await user.card('git push');
      return { ...user, tap: (label) => user.choose(card, label) };
    }
    const [dev, ...seconds] = await Promise.all(
      [team.dev[here], ...secondApproval.map((name) => team[name][there])].map(withCard),
    );
    /** The config without this person. `list` is the workspace's new `secondApproval`. */
    const without = (name, list) => ({
      people: peopleWith({ ...people, [name]: null }),
      workspaces: [{ ...team.workspaces[0], secondApproval: list }],
    });
    return { team, task, dev, seconds, without };
  }

  it.each([
    ['Allow', 'Allow'],
    ['Allow', 'Reject'],
    ['Reject', 'Reject'],
  ])('decides once when %s and %s are tapped at the same instant', async (first, second) => {
    const { team, task, dev, seconds } = await startWithOpenCard();
    await Promise.all([dev.tap(first), seconds[0].tap(second), seconds[1].tap(second)]);
    await dev.sees('Finished.');
    await team.settled();
    expect(outcomesOf(task)).toEqual([second === 'Allow' ? 'allow_once' : 'reject_once']);
    expect([decisionsIn(team).length, team.rows('choice.decided').length]).toEqual([1, 1]);
  });

  it.each(['gateway', `channel-${here}`, `channel-${there}`])(
    'keeps the first vote when %s is killed',
    async (service) => {
      const { team, task, dev, seconds } = await startWithOpenCard();
      await dev.tap('Allow');
      await dev.sees('dev chose');
      await team.kill(service);
      expect(outcomesOf(task)).toEqual([]);
      await seconds[0].tap('Allow');
      await dev.sees('Finished.');
      expect([outcomesOf(task), decisionsIn(team).length]).toEqual([['allow_once'], 1]);
    },
  );

  it('drops the vote of a second approver who is removed, and takes that of another', async () => {
    const { team, task, dev, seconds, without } = await startWithOpenCard();
    await seconds[0].tap('Allow');
    await seconds[0].sees('reviewer chose');
    await team.restartWith(without('reviewer', ['client']));
    await seconds[0].sees('This card is closed');
    await dev.tap('Allow');
    await dev.sees('Waiting for client.');
    expect(outcomesOf(task)).toEqual([]);
    await seconds[1].tap('Allow');
    await dev.sees('Finished.');
    expect([outcomesOf(task), decisionsIn(team).length]).toEqual([['allow_once'], 1]);
  });

  it('refuses the request when its last second approver is removed', async () => {
    const { team, task, dev, without } = await startWithOpenCard(['reviewer']);
    await team.restartWith(without('reviewer', ['dev']));
    await dev.sees('this needs a second person');
    await dev.sees('Finished.');
    expect([outcomesOf(task), decisionsIn(team).length]).toEqual([['reject_once'], 1]);
  });

  it("sends a removed person nothing more of the agent's", async () => {
    const team = await startTeam();
    const task = team.agent.script([{ say: 'The payroll is 5.' }, { wait: true }]);
    await team.dev[here].say(task.prompt);
    await task.event('wait');
    await team.reconfigure({ people: peopleWith({ dev: null }) });
    await team.settled();
    expect(team.rows('message.sent')).toEqual([]);
  });

  it('allows nothing when the sender is removed after their vote', async () => {
    const { team, task, dev, seconds, without } = await startWithOpenCard();
    await dev.tap('Allow');
    await dev.sees('dev chose');
    await team.reconfigure(without('dev', ['reviewer', 'client']));
    await seconds[0].tap('Allow');
    await team.until('the refusal', () => team.rows('choice.refused')[0]);
    await task.event('outcome');
    await team.settled();
    expect([outcomesOf(task), team.rows('request.allowed')]).toEqual([['cancelled'], []]);
    expect(seconds[1].news().flatMap(({ options }) => options)).toEqual([]);
  });
});
