import { obtainBot } from '../../../shared/cli-kit/bot.ts';
import { addSenders } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetup, ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { discord } from '../manifest.ts';
import { initDiscordTexts } from './texts.ts';

async function connect(setup: Setup): Promise<ChannelSetupResult> {
  const { home, language, flags, dialog, config } = setup;
  const texts = initDiscordTexts[language];
  const { appId } = settingsOf(config, discord) ?? {};
  const { secret, bot, apiRoot, senderIdsFromFlag, shouldPair } = await obtainBot(
    setup,
    discord,
    texts,
    async (token, root) => (await import('./bot.ts')).openBot(setup, token, root),
  );
  dialog.done(texts.connected(bot.name));
  dialog.say(texts.addToServer);
  dialog.show(`\n${bot.inviteLink}\n`);

  const senderIds = new Set(shouldPair ? [(await bot.pairOperator()).id] : senderIdsFromFlag);

  return {
    secrets: { [discord.secrets.token.file]: secret },
    edit(edit) {
      if (bot.appId !== appId) edit.set(['discord', 'appId'], bot.appId);
      addSenders(setup, edit, discord.name, senderIds);
      if (flags.apiRoot) edit.set(['discord', 'apiRoot'], apiRoot);
    },
    async afterwards() {
      // Leave the state file alone if the Discord channel is running. That process owns the file, and has already seen
      // the message with the pairing code.
      if (!isUp(home, 'channel-discord')) bot.saveCursor();
      await bot.tellPaired();
    },
    next: texts.next(bot.name),
  };
}

export const discordSetup: ChannelSetup = { ...discord, connect };
