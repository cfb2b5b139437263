import { describe, expect, it, onTestFinished } from 'vitest';
import { createClock } from '../../support/clock.ts';
import { shell } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, startTeam } from './team.ts';

const UNRECORDED = `SELECT 1 FROM outbox
  WHERE message IS NULL AND peer LIKE 'channel-%' AND peer != ? AND lane NOT LIKE 'name %'`;

describe.each(CHANNEL_PAIRS)('from %s', (here, there) => {
  async function start(settings = {}, people = {}) {
    const clock = createClock();
    onTestFinished(clock.remove);
    const team = await startTeam({ workspaces: [{ slug: 'shop', ...settings }], env: clock.env, people });
    /** Moves the clock to this many minutes after the start. The message makes the gateway look at it. */
    async function skipTo(minutes, failingChannel = '') {
      // A card that is on the screen counts as undelivered until the gateway has recorded it.
      const unrecorded = team.db().prepare(UNRECORDED);
      await team.until('what was sent to be recorded', () => !unrecorded.get(`channel-${failingChannel}`));
      clock.set(minutes * 60_000);
      await team.client[there].say('/help');
      await team.client[there].sees('/status');
    }
    const deliveries = () => team.rows('choice.delivered').map(({ recipient, why }) => `${recipient} ${why}`);
    return { team, skipTo, deliveries, own: team.dev[here], other: team.dev[there] };
  }

  it("goes to the person's other channel at the reminder, and the task's later cards and result follow", async () => {
    const { team, skipTo, deliveries, own, other } = await start({ escalateTo: ['lead'] });
    const question = { text: 'Which branch?', options: ['main'] };
    const task = team.agent.script([{ ask: shell('npm test') }, { question }, { say: 'Tested.' }]);
    await own.say(task.prompt);
    await own.card('npm test');
    expect(deliveries()).toEqual([]);
    await skipTo(8);
    await other.choose(await other.card(/not answered this.*npm test/s), 'Allow');
    await own.sees('Allowed by dev');
    await other.choose(await other.card('Which branch?'), 'main');
    for (const user of [own, other]) await user.sees('Tested.');
    expect(deliveries()).toEqual(['dev unanswered', 'dev unanswered']);
  });

  it('then goes to escalateTo, where only an operator can decide it', async () => {
    const { team, skipTo, deliveries, own, other } = await start({ escalateTo: ['reviewer', 'lead'] });
    const task = team.agent.script([{ ask: shell('npm test') }, { say: 'Tested.' }]);
    await own.say(task.prompt);
    await own.card('npm test');
    await skipTo(8);
    await other.card('npm test');
    await skipTo(9.5);
    const card = await team.lead[here].card(/No answer has come from dev.*npm test/s);
    expect((await team.reviewer[here].sees('You cannot decide this')).options).toEqual([]);
    await skipTo(14);
    await team.lead[here].choose(card, 'Allow');
    for (const user of [own, other, team.reviewer[here]]) await user.sees('Allowed by lead');
    await own.sees('Tested.');
    expect(deliveries()).toEqual(['dev unanswered', 'lead unanswered', 'reviewer unanswered']);
  });

  it('never lowers a quorum', async () => {
    const { team, skipTo, own } = await start(
      { secondApproval: ['reviewer'], escalateTo: ['lead'] },
      { dev: { [there]: undefined } },
    );
    const task = team.agent.script([{ ask: shell('git push -f') }]);
    await own.say(task.prompt);
    await team.reviewer[here].choose(await team.reviewer[here].card('git push'), 'Allow');
    await team.reviewer[here].sees('Waiting for dev.');
    await skipTo(8);
    expect((await team.lead[here].sees('git push')).options).toEqual([]);
    await skipTo(11);
    await own.card(/No answer came in time from dev.*paused/s);
    await team.lead[here].sees('No answer came in time from dev');
    await task.event('outcome');
    expect(outcomesOf(task)).toEqual(['cancelled']);
  });

  it('goes elsewhere when its channel is down, and shows the outcome once that is back', async () => {
    const { team, skipTo, deliveries, own, other } = await start();
    const task = team.agent.script([
      { wait: true },
      { ask: shell('npm test') },
      { question: { text: 'Which branch?', options: ['main'] } },
      { say: 'Tested.' },
    ]);
    await own.say(task.prompt);
    await task.event('wait');
    await team.stop(`channel-${here}`, 'SIGKILL');
    task.release();
    await team.until('the request', () => team.rows('request.asked')[0]);
    await skipTo(0.1, here);
    await other.choose(await other.card(/could not be delivered.*npm test/s), 'Allow');
    await other.card('Which branch?');
    await other.say('the release branch');
    await other.sees('Tested.');
    expect(JSON.stringify((await task.event('answer')).answer)).toContain('the release branch');
    await team.start(`channel-${here}`);
    for (const text of ['Allowed by dev', 'Tested.']) await own.sees(text);
    expect([outcomesOf(task), deliveries()]).toEqual([['allow_once'], ['dev unreachable', 'dev unanswered']]);
  });

  it('tells the sender when the card reaches no second approver', async () => {
    const { team, skipTo, own } = await start({ secondApproval: ['reviewer'] }, { reviewer: { discord: undefined } });
    team.tg.setChat(Number(team.reviewer.telegram.id), { blocked: true });
    await own.say(team.agent.script([{ ask: shell('git push -f') }]).prompt);
    await own.card('git push');
    await skipTo(0.1, 'telegram');
    await own.sees('The card has not reached reviewer.');
  });

  it('sends the result elsewhere only if the channel stays down', async () => {
    const { team, skipTo, own, other } = await start();
    await own.say(team.agent.script([{ say: 'The first.' }]).prompt);
    await own.sees('The first.');
    await team.settled();
    const task = team.agent.script([{ wait: true }, { say: 'The second.' }]);
    await own.say(task.prompt);
    await task.event('wait');
    await team.stop(`channel-${here}`, 'SIGKILL');
    task.release();
    await team.until('the end', () => team.rows('run.ended')[1]);
    await skipTo(1, here);
    await other.sees(/could not be delivered.*The second\./s);
    expect(other.news()).toHaveLength(1);
  });
});
