// Builds Discord's implementation of the `Channel` interface from the other modules in this folder.

import { SetupError } from '../../shared/base/errors.ts';
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { followServedIds } from '../../shared/channel-kit/served.ts';
import { settingsOf } from '../../shared/config/schema.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { readSecret } from '../../shared/secrets/secrets.ts';
import type { Bot } from './bot.ts';
import { createClient } from './client/client.ts';
import { botIdFromToken } from './client/token.ts';
import { registerCommands } from './commands.ts';
import { fitsInOneMessage } from './format.ts';
import { createDiscordChannelCache } from './known-channels.ts';
import { listen } from './listen.ts';
import { discord } from './manifest.ts';
import { createSendMethods } from './outgoing.ts';
import { describeChannelReadiness } from './readiness.ts';
import { openStateFile } from './state.ts';
import { discordTexts } from './texts.ts';
import { createThreads } from './threads.ts';

export function createDiscord(service: Service): Channel {
  const { home, config, log } = service;
  const { proxy } = config;
  const settings = settingsOf(config, discord);
  const texts = discordTexts[config.language];
  const token = readSecret(home, discord.secrets.token);
  if (!settings || !token) throw new SetupError(texts.notSetUp);
  const botId = botIdFromToken(token);
  if (!botId) throw new SetupError(texts.badToken);
  const onBadToken = () => service.fail(new SetupError(texts.badToken));
  const client = createClient({ token, apiRoot: settings.apiRoot, proxy, onBadToken });
  const stateFile = openStateFile(home, botId);
  const bot: Bot = {
    ...client,
    id: botId,
    settings,
    servedIds: followServedIds(service, discord.name),
    stateFile,
    knownChannels: createDiscordChannelCache(client, stateFile),
    commandIds: new Map(),
    log,
    texts,
  };

  return {
    capabilities: { buttons: true, edit: true, rooms: true, liveThreadNames: false },
    fits: fitsInOneMessage,
    listen: (say, signal) => listen(service, bot, say, signal),
    ...createSendMethods(bot),
    threads: createThreads(bot),
    download: { maxBytes: 500 * 2 ** 20, open: ({ ref }) => client.download(ref) },
    inspect: (to) => describeChannelReadiness(bot, to),
    menu: (entries) => registerCommands(bot, entries),
  };
}
