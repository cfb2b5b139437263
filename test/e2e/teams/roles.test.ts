// Roles, `workspaces` limits and one person's two channels, through the real processes.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { edit } from '../../support/fakes/agent.ts';
import { CHANNEL_PAIRS, outcomesOf, startTeam } from './team.ts';

const writing = (file) => [{ ask: edit(file, 'new\n'), write: true }, { say: 'Written.' }];

describe.each(CHANNEL_PAIRS)('on %s', (channel, otherChannel) => {
  it('a limited operator and a viewer reach nothing that is not theirs', async () => {
    const team = await startTeam({
      workspaces: ['shop', 'blog'],
      people: { dev: { role: 'operator', workspaces: ['blog'] } },
    });
    const [lead, dev, client] = [team.lead[channel], team.dev[channel], team.client[channel]];
    await lead.say('/yolo @shop 15m');
    await lead.choose(await lead.card(), 'Grant it');
    await lead.sees('granted ordinary work');
    const task = team.agent.script([{ wait: true }, { say: 'Finished.' }]);
    await lead.say(`@shop ${task.prompt}`);
    await task.event('wait');

    for (const [command, reply] of [
      ['/status', 'blog'],
      ['/ws', 'blog'],
      ['/grants', 'no grants'],
      ['/lock', 'no grants to end'],
      ['/stop', 'Nothing is running'],
    ]) {
      await dev.say(command);
      await dev.sees(reply);
    }
    expect(
      dev.platform
        .seen()
        .map(({ text }) => text)
        .join(),
    ).not.toMatch(/shop|script:/);

    await client.say('/stop @shop');
    await client.sees("other people's work");
    const change = team.agent.script(writing('note.txt'));
    await client.say(`@blog ${change.prompt}`);
    await change.event('outcome');
    expect(outcomesOf(change)).toEqual(['reject_once']);

    task.release();
    await lead.sees('Finished.');
    expect(team.rows('trust.closed')).toEqual([]);
  });

  it("a member decides a guest's undo, and hears of their fork only when it has something to merge", async () => {
    const team = await startTeam();
    const [intern, reviewer] = [team.intern[channel], team.reviewer[channel]];
    const isInShop = (file) => existsSync(join(team.workspaces[0].path, file));
    async function haveWritten(command, file) {
      await intern.say(`${command}${team.agent.script(writing(file)).prompt}`);
      await reviewer.choose(await reviewer.card(file), 'Allow');
      await intern.sees('1 file');
    }
    await haveWritten('', 'first.txt');
    await intern.say('/undo');
    const undoCard = await reviewer.card('Undo');
    expect(isInShop('first.txt')).toBe(true);
    await reviewer.choose(undoCard, 'Undo');
    await team.until('the undo', () => team.rows('undo.done').length);
    expect(isInShop('first.txt')).toBe(false);

    const forkCardCount = () => team.rows('choice.offered').filter(({ kind }) => kind === 'fork').length;
    await intern.say('/fork only look');
    await intern.sees('send /merge');
    await intern.say('/merge');
    await intern.choose(await intern.card(/nothing to merge/i), 'Discard');
    await team.until('the empty fork to go', () => team.rows('fork.removed').length);

    await haveWritten('/fork ', 'second.txt');
    await intern.sees('send /merge');
    expect(forkCardCount()).toBe(0);
    await intern.say('/merge');
    const mergeCard = await reviewer.card('Merge this');
    expect(isInShop('second.txt')).toBe(false);
    await reviewer.choose(mergeCard, 'Merge');
    await intern.sees('Merged into');
    expect(isInShop('second.txt')).toBe(true);
  });

  it('an agent that does not ask takes no task of a guest, nor one that could need a second tap', async () => {
    const team = await startTeam({ people: { lead: { confirmOn: otherChannel } } });
    const { preset } = team.agent;
    team.home.writePreset({ ...preset, acp: { ...preset.acp, asksPermission: false } });
    await team.restart();
    const task = team.agent.script([{ say: 'Done unasked.' }]);
    for (const [user, reason] of [
      [team.intern[channel], "cannot take a guest's task"],
      [team.lead[channel], 'could not ask for the second tap'],
    ]) {
      await user.say(`/plan ${task.prompt}`);
      await user.sees('can act without approval');
      await user.say(task.prompt);
      await user.sees(reason);
    }
    await team.settled();
    expect(task.events('prompt')).toEqual([]);
  });

  it("a person's grant, turns and schedules are theirs on their other channel too", async () => {
    const team = await startTeam();
    const [here, there] = [team.lead[channel], team.lead[otherChannel]];
    for (const lead of [there, here]) {
      await lead.say('/yolo 15m');
      await lead.choose(await lead.card('Grant ordinary'), 'Grant it');
      await lead.sees('granted ordinary work');
    }
    expect(team.rows('trust.closed')).toMatchObject([{ why: 'replaced' }]);
    await there.say('/grants');
    expect((await there.card('Grants:')).text).not.toContain('another chat');

    await here.say('/cron add every 6h water the plants');
    await here.choose(await here.card('water the plants'), 'Schedule');
    await here.sees('ends it');
    await there.say('/cron');
    await there.sees('water the plants');

    const [dev, devThere, reviewer] = [team.dev[channel], team.dev[otherChannel], team.reviewer[otherChannel]];
    await dev.say(team.agent.script(writing('mine.txt')).prompt);
    await dev.choose(await dev.card('mine.txt'), 'Allow');
    await dev.sees('1 file');
    await reviewer.say('/undo');
    await reviewer.sees(/nothing to undo|no task/i);
    await devThere.say('/undo');
    await devThere.choose(await devThere.card('mine.txt'), 'Undo');
    await team.until('the undo', () => team.rows('undo.done').length);
  });
});
