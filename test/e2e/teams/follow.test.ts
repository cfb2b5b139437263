// What follows one person from channel to channel: memory, spending and the rate limit.
import { describe, expect, it, onTestFinished } from 'vitest';
import { ROOM } from '../../support/fakes/telegram.ts';
import { startTiten } from '../../support/fakes/titen.ts';
import { CHANNEL_PAIRS, IDS, peopleWith, startTeam } from './team.ts';

const LOCAL_MEMORY = { memory: { provider: 'local' } };

/** A time zone in which it is about noon, so that no day ends during a test. */
const hoursAhead = 12 - new Date().getUTCHours();
const timeZone = `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`;

const spend = (amount) => ({ usage: { used: 1, size: 2, cost: { amount, currency: 'USD' } } });
const canariesIn = (text) => (text.match(/canary\d/g) ?? []).sort();

async function replyTo(user, command, pattern) {
  await user.say(command);
  return (await user.sees(pattern)).text;
}

const remember = async (user, text) => /\/forget (\d+)/.exec(await replyTo(user, `/remember ${text}`, '🧠'))[1];

/** Sends a task, waits until it has ended and is remembered, and returns the prompt that the agent got. */
async function promptOf(team, user, text) {
  const promptsBefore = team.agent.events('prompt').length;
  await user.say(text);
  const prompt = await team.agent.event('prompt', promptsBefore);
  const unfinished = team.db().prepare('SELECT 1 FROM runs WHERE endedAt IS NULL UNION ALL SELECT 1 FROM observing');
  await team.until('the task to be remembered', () => !unfinished.get());
  return prompt.text;
}

/** Someone in the Telegram group. */
function inRoom(team, { id }) {
  const { tg } = team;
  let seenBefore = 0;
  return {
    say(text) {
      seenBefore = tg.view(ROOM).length;
      const mention = `@${tg.bot.username}`;
      const addressed = text.startsWith('/') ? text.replace(/^\S+/, `$&${mention}`) : `${mention} ${text}`;
      tg.say(addressed, { chat: ROOM, from: Number(id) });
    },
    sees: (part) =>
      team.until(`${part} in the room`, () =>
        tg
          .view(ROOM)
          .slice(seenBefore)
          .find(({ text }) => text.includes(part)),
      ),
  };
}

describe.each(CHANNEL_PAIRS)('from %s', (here, there) => {
  it("shares a person's notes and earlier tasks between their direct chats, and with no room or colleague", async () => {
    const team = await startTeam({ config: LOCAL_MEMORY });
    const room = inRoom(team, team.dev.telegram);
    const noteId = await remember(team.dev[here], 'The vault opens with canary1');
    await remember(room, 'The vault opens with canary2');
    await remember(team.reviewer[there], 'The vault opens with canary3');
    await promptOf(team, team.dev[here], 'coupon rounding is wrong canary4');

    expect(canariesIn(await replyTo(team.dev[there], '/memory', 'Your notes'))).toEqual(['canary1', 'canary4']);
    expect(canariesIn(await replyTo(team.dev[there], '/memory vault', 'Your notes'))).toEqual(['canary1']);
    expect(canariesIn(await replyTo(room, '/memory', 'Your notes'))).toEqual(['canary2']);
    expect(canariesIn(await promptOf(team, team.dev[there], 'vault coupon rounding'))).toEqual(['canary1', 'canary4']);
    expect(canariesIn(await promptOf(team, room, 'vault coupon rounding'))).toEqual(['canary2']);

    for (const other of [room, team.lead[there]]) await replyTo(other, `/forget ${noteId}`, `no item ${noteId}`);
    await replyTo(team.dev[there], `/forget ${noteId}`, 'is erased');
    expect(await replyTo(team.dev[here], '/memory', 'Your earlier tasks')).not.toContain('Your notes');
  });

  it('joins what two ids stored while they were apart, and separates it again', async () => {
    const apart = { dev: { [there]: undefined } };
    const team = await startTeam({
      people: apart,
      config: { ...LOCAL_MEMORY, [there]: { allowFrom: [IDS.dev[there]] } },
    });
    const listed = async (user) => canariesIn(await replyTo(user, '/memory', 'Your notes'));
    await remember(team.dev[here], 'The vault opens with canary1');
    await remember(team.dev[there], 'The vault closes with canary2');
    expect(await listed(team.dev[here])).toEqual(['canary1']);

    await team.restartWith({ people: peopleWith() });
    await remember(team.dev[there], 'The vault locks with canary3');
    expect(await listed(team.dev[here])).toEqual(['canary1', 'canary2', 'canary3']);
    expect(canariesIn(await promptOf(team, team.dev[here], 'the vault'))).toEqual(['canary1', 'canary2', 'canary3']);

    await team.restartWith({ people: peopleWith(apart) });
    expect(await listed(team.dev[here])).toEqual(['canary1']);
    expect(await listed(team.dev[there])).toEqual(['canary2', 'canary3']);
  });

  it('hides the earlier tasks of a workspace that the person has lost', async () => {
    const team = await startTeam({ workspaces: ['shop', 'blog'], config: LOCAL_MEMORY });
    await promptOf(team, team.dev[here], '@shop coupon rounding canary1');
    await promptOf(team, team.dev[here], '@blog coupon article canary2');
    expect(canariesIn(await replyTo(team.dev[there], '/memory', 'earlier tasks'))).toEqual(['canary1', 'canary2']);

    await team.restartWith({ people: peopleWith({ dev: { workspaces: ['blog'] } }) });
    for (const command of ['/memory', '/memory coupon']) {
      const list = await replyTo(team.dev[there], command, 'Your earlier tasks');
      expect(canariesIn(list)).toEqual(['canary2']);
      expect(list).not.toMatch(/shop|1 of 2/);
    }
  });

  it("shows a person their direct chats' spending, a room its own, and only a full operator the total", async () => {
    const team = await startTeam({
      people: { reviewer: { role: 'operator', workspaces: ['shop'] } },
      config: { timeZone },
    });
    const room = inRoom(team, team.dev.telegram);
    const spenders = [team.dev[here], team.dev[there], room, team.reviewer[here]];
    for (const [index, user] of spenders.entries())
      await promptOf(team, user, team.agent.script([spend(2 ** index), { say: 'Done.' }]).prompt);

    expect(await replyTo(team.dev[there], '/usage', 'Today')).toMatch(/in your direct chats\W+Cost: \$3\.00/);
    expect(await replyTo(team.dev[here], '/status', 'Spent today')).toContain('Spent today: $3.00');
    expect(await replyTo(inRoom(team, team.lead.telegram), '/usage', 'Today')).toMatch(/in this chat\W+Cost: \$4\.00/);
    expect(await replyTo(team.reviewer[there], '/usage', 'Today')).toMatch(/in your direct chats\W+Cost: \$8\.00/);
    expect(await replyTo(team.lead[there], '/usage', 'Today')).toMatch(/in all chats\W+Cost: \$15\.00/);
  });

  it("warns every operator and gives them one choice, though the task's channel has none", async () => {
    const onlyThere = { role: 'operator', [here]: undefined };
    const team = await startTeam({ people: { lead: onlyThere, reviewer: onlyThere }, config: { timeZone } });
    const [dev, operators] = [team.dev[here], [team.lead[there], team.reviewer[there]]];
    await dev.say(team.agent.script([{ once: [spend(85), spend(120), { wait: true }] }, { say: 'Finished.' }]).prompt);
    for (const operator of operators) await operator.sees('$85.00 of $100.00');
    const cards = await Promise.all(operators.map((operator) => operator.card('$120.00 of $100.00')));
    await dev.sees('limit paused this task');
    expect(team.rows('choice.offered').filter(({ kind }) => kind === 'budget')).toHaveLength(1);
    expect(JSON.stringify(dev.news())).not.toContain('$100.00');

    await operators[1].choose(cards[1], 'Allow $100.00 more');
    await dev.sees('Finished.');
    for (const operator of operators) await operator.sees('Another $100.00 is allowed');
    expect(team.rows('budget.raised')).toMatchObject([{ person: 'reviewer' }]);
  });

  it("counts a person's messages on both channels against one rate limit", async () => {
    const team = await startTeam({ config: { limits: { messagesPerMinute: 2 } } });
    for (const channel of [here, there]) await replyTo(team.dev[channel], '/usage', 'Today');
    for (const channel of [there, here]) await replyTo(team.dev[channel], '/usage', 'more than 2 messages in a minute');
    await replyTo(team.reviewer[there], '/usage', 'Today');
  });
});

it('has Titen search each of the direct chats, and reports each use to the search that found it', async () => {
  const titen = await startTiten();
  onTestFinished(titen.close);
  const config = { memory: { provider: 'titen', endpoint: titen.url } };
  const team = await startTeam({ config, env: { CARAKA_TITEN_API_KEY: titen.key } });
  // A busy machine may miss Titen's half second, so it has a minute more.
  team.alter(`CREATE TRIGGER patience AFTER INSERT ON timers WHEN NEW.kind = 'recall'
    BEGIN UPDATE timers SET dueAt = dueAt + 60000 WHERE kind = 'recall' AND subject = NEW.subject; END`);
  const users = [team.dev.telegram, team.dev.discord, inRoom(team, team.dev.telegram), team.reviewer.discord];
  for (const [index, user] of users.entries()) await remember(user, `The vault opens with canary${index}`);
  const uncopied = team.db().prepare('SELECT 1 FROM memories WHERE remote IS NULL');
  await team.until('the notes to be in Titen', () => !uncopied.get());

  expect(canariesIn(await promptOf(team, team.dev.discord, 'open the vault'))).toEqual(['canary0', 'canary1']);
  await team.until('both reports', () => titen.feedback.length === 2);
  expect(titen.calls.filter(({ status }) => status >= 400)).toEqual([]);
});
