// Builds Telegram's implementation of the `Channel` interface from the other modules in this folder.

import { SetupError } from '../../shared/base/errors.ts';
import type { Channel, Content, Say } from '../../shared/channel-kit/channel.ts';
import { settingsOf } from '../../shared/config/schema.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { readSecret } from '../../shared/secrets/secrets.ts';
import { openApi } from './api.ts';
import { fitsInOneMessage } from './format.ts';
import { chatMovedFact } from './incoming.ts';
import { listen } from './listen.ts';
import { PRODUCTION_LAUNCH_KEY, telegram } from './manifest.ts';
import { createSendMethods } from './outgoing.ts';
import { describeGroupReadiness } from './readiness.ts';
import { telegramTexts } from './texts.ts';

export function createTelegram(service: Service): Channel {
  const { language, proxy } = service.config;
  const settings = settingsOf(service.config, telegram);
  const texts = telegramTexts[language];
  const token = readSecret(service.home, telegram.secrets.token);
  if (!settings || !token) throw new SetupError(texts.notSetUp);
  const botId = /^(\d+):[\w-]+$/.exec(token)?.[1];
  if (!botId) throw new SetupError(texts['bad-token']);
  const api = openApi(token, settings.apiRoot, proxy);
  let sayWithBotPrefix: Say | undefined;
  const menuCommands = new Set<string>();
  const outgoing = createSendMethods(api, menuCommands, (from, to) => {
    const { fact, id } = chatMovedFact(from, to);
    void sayWithBotPrefix?.(fact, id);
  });
  const plainUnlessRichEnabled = <AnyContent extends Content>(anyContent: AnyContent) =>
    settings.richMessages ? anyContent : { ...anyContent, plain: true };

  const miniApps = { publicKey: settings.launchKey ?? PRODUCTION_LAUNCH_KEY, header: `${botId}:WebAppData` };

  return {
    capabilities: { buttons: true, edit: true, rooms: true, liveThreadNames: true, miniApps },
    fits: (content) => fitsInOneMessage(plainUnlessRichEnabled(content)),
    listen(say, signal) {
      // Prefix each fact's id with the bot's id. Message numbers start again if the user switches to another bot, and
      // the gateway would drop the new messages as duplicates.
      sayWithBotPrefix = (fact, id) => say(fact, id && `${botId}/${id}`);
      return listen(service, { id: botId, api, topics: settings.topics }, sayWithBotPrefix, signal);
    },
    ...outgoing,
    post: (part) => outgoing.post(plainUnlessRichEnabled(part)),
    download: { maxBytes: 20 * 2 ** 20, open: ({ ref }) => api.download(ref) },
    inspect: (to) => describeGroupReadiness(api, to, settings.topics, texts),
    async menu(entries) {
      const commands = entries
        .filter(({ name }) => /^[a-z0-9_]{1,32}$/.test(name))
        .map(({ name, description }) => ({ command: name, description: shorten(description, 256) }));
      for (const { command } of commands) menuCommands.add(`/${command}`);
      await api.call('setMyCommands', { commands });
    },
  };
}
