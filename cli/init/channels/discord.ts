import { channels } from '../../../shared/config/schema.ts';
import { SetupError } from '../../../shared/errors.ts';
import { readSecret } from '../../../shared/secrets.ts';
import { initDiscordTexts } from '../../../shared/texts/init-discord.ts';
import { readBridge, viewOf } from '../../bridge/state.ts';
import { checked } from '../flags.ts';
import { takeSecret } from '../secret.ts';
import type { ChannelSetup, Connection, Setup } from '../step.ts';

const settings = channels.discord.unwrap().shape;

async function connect(setup: Setup): Promise<Connection> {
  const { home, language, flags, dialog, config } = setup;
  const t = initDiscordTexts[language];
  const { allowFrom = [], appId } = config.discord ?? {};
  const apiRoot = checked('--api-root', flags.apiRoot ?? config.discord?.apiRoot, settings.apiRoot, language);
  const named = flags.allowFrom && checked('--allow-from', flags.allowFrom, settings.allowFrom, language);
  if (!named && !allowFrom.length && !dialog.interactive) throw new SetupError(t.needsSender);

  const choices = (['keep', 'person', 'bot'] as const).map((value) => ({ value, label: t.again[value] }));
  const decided = named || flags.tokenFile !== undefined || !readSecret(home, 'discord.token');
  const wish = allowFrom.length && !decided ? await dialog.choose(t.again.question, choices, 'keep') : 'keep';

  const { openBot } = await import('./discord-bot.ts');
  const { secret, proof: bot } = await takeSecret(setup, {
    name: 'discord.token',
    howTo: t.howTo,
    question: t.token,
    file: flags.tokenFile,
    fresh: wish === 'bot',
    verify: (token) => openBot(setup, token, apiRoot),
  });
  dialog.done(t.connected(bot.name));
  dialog.say(t.addToServer);
  dialog.show(`\n${bot.inviteLink}\n`);

  const pairs = !named && (!allowFrom.length || wish === 'person');
  const senders = new Set(pairs ? [(await bot.pairOperator()).id] : named);

  return {
    secrets: { 'discord.token': secret },
    edit(edit) {
      if (bot.appId !== appId) edit.set(['discord', 'appId'], bot.appId);
      for (const id of senders) if (!allowFrom.includes(id)) edit.append(['discord', 'allowFrom'], id);
      if (flags.apiRoot) edit.set(['discord', 'apiRoot'], apiRoot);
    },
    async afterwards() {
      // A service that is running owns that file, and has already passed the code on.
      if (['stopped', 'failed'].includes(viewOf(readBridge(home), 'channel-discord').state)) bot.markStart();
      await bot.tellPaired();
    },
    next: t.next(bot.name),
  };
}

export const discord: ChannelSetup = { name: 'discord', title: 'Discord', connect };
