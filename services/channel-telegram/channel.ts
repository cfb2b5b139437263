// Telegram as a Channel.
import type { Channel, Content, Say } from '../../shared/channel-kit/channel.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { shorten } from '../../shared/markdown/write.ts';
import { readSecret } from '../../shared/secrets/secrets.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { openApi } from './api.ts';
import { telegramTexts } from './texts.ts';
import { fits } from './format.ts';
import { moved } from './incoming.ts';
import { listen } from './listen.ts';
import { createOutgoing } from './outgoing.ts';
import { readiness } from './readiness.ts';

export async function createTelegram(service: Service): Promise<Channel> {
  const { telegram, language, proxy } = service.config;
  const texts = telegramTexts[language];
  const token = readSecret(service.home, 'telegram.token');
  if (!telegram || !token) throw new SetupError(texts.notSetUp);
  const botId = /^(\d+):[\w-]+$/.exec(token)?.[1];
  if (!botId) throw new SetupError(texts['bad-token']);
  const api = await openApi(token, telegram.apiRoot, proxy);
  let sayAsBot: Say | undefined;
  const outgoing = createOutgoing(api, (from, to) => {
    const { fact, id } = moved(from, to);
    void sayAsBot?.(fact, id);
  });
  const asConfigured = <Given extends Content>(given: Given) =>
    telegram.richMessages ? given : { ...given, plain: true };

  return {
    capabilities: { buttons: true, edit: true, rooms: true, liveThreadNames: true },
    fits: (content) => fits(asConfigured(content)),
    listen(say, signal) {
      // Another bot numbers its messages from 1 again.
      sayAsBot = (fact, id) => say(fact, id && `${botId}/${id}`);
      return listen(service, { id: botId, api, topics: telegram.topics }, sayAsBot, signal);
    },
    ...outgoing,
    post: (part) => outgoing.post(asConfigured(part)),
    download: { maxBytes: 20 * 2 ** 20, open: ({ ref }) => api.download(ref) },
    inspect: (to) => readiness(api, to, telegram.topics, texts),
    async menu(entries) {
      const commands = entries
        .filter(({ name }) => /^[a-z0-9_]{1,32}$/.test(name))
        .map(({ name, description }) => ({ command: name, description: shorten(description, 256) }));
      await api.call('setMyCommands', { commands });
    },
  };
}
