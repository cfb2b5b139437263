import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { CHANNEL_PAIRS, startTeam } from './team.ts';

it.each(CHANNEL_PAIRS)('adds a workspace from %s once the second tap has come from %s', async (channel, confirmOn) => {
  const team = await startTeam({ people: { lead: { confirmOn }, dev: { role: 'operator', workspaces: ['shop'] } } });
  await team.restartWith({ projectRoots: [dirname(team.home.makeWorkspace('blog'))] });
  await team.kill('agent-runner');
  await team.dev[channel].say('/ws add blog');
  await team.dev[channel].sees('Only an operator of every workspace');

  const [asker, confirmer] = [team.lead[channel], team.lead[confirmOn]];
  await asker.say('/ws add blog');
  const card = await asker.card('as the workspace blog');
  await asker.choose(card, card.options[0]);
  const secondCard = await confirmer.card('as the workspace blog');
  expect(team.rows('config.applied')).toEqual([]);
  await confirmer.choose(secondCard, card.options[0]);
  await asker.sees('blog is ready');
});
