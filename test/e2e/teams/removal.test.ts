// What ends when a person is removed, or when a second tap starts to apply, through the real processes.
import { describe, expect, it } from 'vitest';
import { commandIn } from '../../cli/command.ts';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, peopleWith, startTeam } from './team.ts';

describe.each(CHANNEL_PAIRS)('on %s', (channel, otherChannel) => {
  it.each(['reconfigure', 'restartWith'])(
    "a removed operator's tasks, card, grants and schedule end (%s)",
    async (how) => {
      const team = await startTeam({ people: { dev: { role: 'operator' } } });
      const [dev, devElsewhere, lead] = [team.dev[channel], team.dev[otherChannel], team.lead[channel]];
      await devElsewhere.say('/cron add every 6h water the plants');
      await devElsewhere.choose(await devElsewhere.card('water the plants'), 'Schedule');
      await devElsewhere.sees('ends it');
      const running = team.agent.script([{ ask: shell('gh pr view') }, { ask: shell('rm -rf build') }]);
      await dev.say(running.prompt);
      await dev.choose(await dev.card('gh pr view'), 'Allow always in this workspace');
      await dev.card('rm -rf build');
      const queued = team.agent.script([{ say: 'Too late.' }]);
      await devElsewhere.say(queued.prompt);
      await team.until('the second task to be queued', () => team.rows('run.queued').length === 2);

      await team[how]({ people: peopleWith({ dev: null }) });
      await team.until('both tasks to end', () => team.rows('run.ended').length === 2);
      expect(team.rows('run.ended').map(({ state }) => state)).toEqual(['cancelled', 'cancelled']);
      expect(outcomesOf(running).slice(1)).not.toContain('allow_once');
      expect(team.rows('trust.closed')).toMatchObject([{ actor: 'config', grant: 'gh pr view' }]);
      expect(team.rows('schedule.removed')).toMatchObject([{ actor: 'config' }]);
      expect(team.db().prepare('SELECT kind FROM choices WHERE closedAt IS NULL').all()).toEqual([]);

      await lead.say(team.agent.script([{ ask: shell('gh pr view') }]).prompt);
      await lead.card('gh pr view');
      expect(queued.events('prompt')).toEqual([]);
    },
  );

  it('confirmOn stops a turn that runs under a bypass, and secondApproval refuses a bypass', async () => {
    const team = await startTeam();
    const lead = team.lead[channel];
    const bypass = async () => JSON.stringify(await commandIn(team.env)('trust', 'shop', '--for', '15m', '--bypass'));
    expect(await bypass()).toContain('no asking at all');
    const task = team.agent.script([{ wait: true }]);
    await lead.say(task.prompt);
    await task.event('wait');

    await team.reconfigure({ people: peopleWith({ lead: { confirmOn: otherChannel } }) });
    await lead.sees('no longer in force');
    await team.until('the turn to end', () => team.rows('run.ended').length);
    expect(team.rows('trust.closed')).toEqual([]);
    expect(await bypass()).toContain('does not apply to the tasks of lead');

    await team.restartWith({ workspaces: [{ ...team.workspaces[0], secondApproval: ['reviewer', 'lead'] }] });

    expect(await bypass()).toContain('shop has secondApproval');
  });
});
