import { startTelegram } from '../../support/fakes/telegram.ts';
import { BYSTANDERS } from '../record.ts';
import { divert, type Platform, SEATS, type Show } from './platform.ts';

export async function telegram(show: Show): Promise<Omit<Platform, 'name'>> {
  const tg = await startTelegram();
  const people = SEATS.map((seat) => tg.setChat(1000 + seat));
  for (const id of Object.values(BYSTANDERS)) tg.setChat(id);
  const topics = new Map<number | undefined, number | undefined>();
  divert(tg.calls);
  divert(tg.shown, ({ kind, chat, thread, text, message }) => {
    if (kind !== 'send' || !message) return;
    topics.set(chat, Math.max(thread ?? 0, topics.get(chat) ?? 0));
    const buttons = Object.fromEntries(message.buttons.map((button) => [button.text, button.callback_data]));
    show({
      place: `${chat}/${thread}`,
      text,
      isFile: Boolean(message.file),
      silent: Boolean(message.silent),
      buttons,
      isDeleted: () => Boolean(message.deleted),
      tap: (label) => tg.tap(message, buttons[label], chat),
    });
  });
  return {
    ...tg,
    config: { allowFrom: people.map(String), apiRoot: tg.apiRoot },
    env: { CARAKA_TELEGRAM_TOKEN: tg.token },
    people: [
      { name: 'lead', role: 'operator', telegram: `${BYSTANDERS.lead}` },
      { name: 'reviewer', role: 'member', telegram: `${BYSTANDERS.reviewer}` },
    ],
    writeAsLead: (text) => void tg.say(text, { from: BYSTANDERS.lead }),
    desks: people.map((from) => ({
      write(text, anew) {
        const message = tg.say(text, { from, thread: anew ? undefined : topics.get(from) });
        return () => tg.redeliver(message);
      },
    })),
    throttle: () =>
      void setTimeout(
        tg.throttle(({ method }) => method.startsWith('send'), 1),
        1000,
      ),
  };
}
