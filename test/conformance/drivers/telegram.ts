import { telegramChannel } from '../../support/bridge.ts';
import { OWNER, startTelegram, type TelegramOptions } from '../../support/fakes/telegram.ts';
import type { Platform, Who } from '../driver.ts';

const idOf = (who?: Who) => (who === 'stranger' ? 6666 : Number(who?.id ?? OWNER));

export async function telegramPlatform(options: TelegramOptions = {}) {
  const tg = await startTelegram(options);
  const cards = new Map<string, ReturnType<typeof tg.say>>();
  let last: ReturnType<typeof tg.say>;

  const platform: Platform = {
    ...telegramChannel(tg, options),
    say(text, who) {
      last = tg.say(text, { from: idOf(who) });
    },
    attach: (name, content, caption) => tg.document(name, content, { caption, mimeType: 'text/plain' }),
    seen: (who) =>
      tg.view(idOf(who)).map((message) => {
        const { id, t, text, file, buttons } = message;
        if (buttons.length) cards.set(`${id}`, { ...message });
        return { id: `${id}`, t, text: file ? `${file.bytes}` : text, options: buttons.map((button) => button.text) };
      }),
    glimpsed: () => tg.shown.map(({ text }) => text),
    choose({ id }, label, who) {
      const card = cards.get(id);
      if (card) tg.tap(card, card.buttons.find(({ text }) => text === label)?.callback_data ?? '', idOf(who));
    },
    openApp({ id }) {
      const card = cards.get(id);
      return card && tg.openApp(card);
    },
    redeliver: () => tg.redeliver(last),
    rateLimit(text) {
      tg.throttle(({ params }) => JSON.stringify(params).includes(text), 1);
      return () => tg.calls.filter(({ status }) => status === 429).length;
    },
  };
  return { ...platform, tg };
}
