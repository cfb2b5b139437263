import { expect, it, onTestFinished } from 'vitest';
import { shell } from '../support/fakes/agent.ts';
import { startBridgeOn } from './driver.ts';
import { discordPlatform } from './drivers/discord.ts';
import { telegramPlatform } from './drivers/telegram.ts';

it('runs one task at a time in a workspace, whichever channel asked', async () => {
  const bridge = await startBridgeOn({ telegram: await telegramPlatform(), discord: await discordPlatform() });
  onTestFinished(bridge.close);
  const { telegram, discord } = bridge.users;
  const first = bridge.agent.script([{ ask: shell('npm run build') }, { say: 'For Telegram.' }]);
  const second = bridge.agent.script([{ say: 'For Discord.' }]);
  await telegram.say(first.prompt);
  const card = await telegram.card('npm run build');
  await discord.say(second.prompt);
  await discord.sees('Queued as number 1');
  await discord.crash();
  expect(second.events('prompt')).toEqual([]);
  await telegram.choose(card, 'Allow');
  await Promise.all([telegram.sees('For Telegram.'), discord.sees('For Discord.')]);
  expect(JSON.stringify(discord.news())).not.toContain('For Telegram.');
});
