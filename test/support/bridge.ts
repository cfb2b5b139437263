// A running bridge on the fake Telegram. Other channels build theirs on `startCore` in the same way.

import { type CoreOptions, startCore } from './core.ts';
import type { Sending } from './fakes/telegram/people.ts';
import { OWNER, ROOM, startTelegram, type Telegram, type TelegramOptions } from './fakes/telegram.ts';
import { createPerson } from './person.ts';

function transcript({ shown, calls }: Telegram) {
  const seen = shown.slice(-15).map(({ kind, chat = '', thread = '', text, buttons = [] }) => {
    const labels = buttons.map((button) => ` [${button.text}]`).join('');
    return `${kind} ${chat}/${thread}: ${JSON.stringify(text.slice(0, 300))}${labels}`;
  });
  const refused = calls.filter(({ error }) => error).map(({ method, error }) => `${method}: ${error}`);
  return ['--- shown in Telegram', ...seen, '--- refused by Telegram', ...refused.slice(-10)].join('\n');
}

export function telegramChannel(tg: Telegram, options: TelegramOptions) {
  const telegram = {
    botUsername: tg.bot.username,
    allowFrom: [`${OWNER}`],
    allowChats: [`${OWNER}`, `${ROOM}`],
    topics: options.topics ?? true,
    apiRoot: tg.apiRoot,
    launchKey: tg.launchKey,
  };
  return {
    services: ['channel-telegram'],
    config: { telegram },
    env: { CARAKA_TELEGRAM_TOKEN: tg.token },
    transcript: () => transcript(tg),
    close: tg.close,
  };
}

export async function startBridge(options: CoreOptions & TelegramOptions = {}) {
  const tg = await startTelegram(options);
  const core = await startCore(options, telegramChannel(tg, options));
  /** The operator in their private chat, outside any topic, unless told otherwise. */
  const person = (who?: Pick<Sending, 'from' | 'chat' | 'thread'>) => createPerson(tg, who, core.until);
  return { ...core, tg, person, owner: person() };
}
export type Bridge = Awaited<ReturnType<typeof startBridge>>;
