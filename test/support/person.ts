// Someone using Caraka from Telegram: writes, reads what stays in the chat, and taps.
import type { Sending } from './fakes/telegram/people.ts';
import type { Message } from './fakes/telegram/world.ts';
import { OWNER, type Telegram } from './fakes/telegram.ts';
import { now, until } from './until.ts';

const matches = (text: string, pattern: RegExp | string) =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;

export function createPerson(tg: Telegram, { from = OWNER, chat = from, thread }: Sending = {}, wait = until) {
  const offered = new Set<string>();
  const offer = ({ id, buttons }: Message) => JSON.stringify([id, buttons]);
  let markedAt = now();

  async function next(what: string, wanted: (message: Message) => boolean) {
    const message = await wait(`${what} in chat ${chat}`, () => person.news().find(wanted));
    person.thread = message.thread ?? person.thread;
    return message;
  }

  const person = {
    id: from,
    chat,
    /** Where `say` writes. It follows `sees` and `card` into a topic; set it to undefined to leave. */
    thread,
    /** From here on, only what is sent or edited later counts. */
    mark() {
      markedAt = now();
    },
    /** Marks, then writes. */
    say(text: string, sending?: Sending) {
      person.mark();
      return tg.say(text, { from, chat, thread: person.thread, ...sending });
    },
    /** The bot's messages since the mark that are still there, but for progress. */
    news: (): Message[] => tg.view(chat).filter(({ t }) => t > markedAt),
    sees: (pattern: RegExp | string) => next(`a message with ${pattern}`, ({ text }) => matches(text, pattern)),
    /** A progress message that is in the chat now. The person follows it into its topic. */
    async progress(pattern: RegExp | string = '') {
      const find = () => tg.progress(chat).find(({ t, text }) => t > markedAt && matches(text, pattern));
      const message = await wait(`progress with ${pattern} in chat ${chat}`, find);
      person.thread = message.thread ?? person.thread;
      return message;
    },
    /** The next message with buttons since the mark, as it is now: later edits do not change what is returned. */
    async card(pattern: RegExp | string = '') {
      const isNew = (message: Message) => message.buttons.length > 0 && !offered.has(offer(message));
      const card = await next(`a card ${pattern}`, (message) => isNew(message) && matches(message.text, pattern));
      offered.add(offer(card));
      return { ...card };
    },
    /** Taps the first button whose label matches. Returns when. */
    tap(card: Message, label: RegExp | string) {
      const data = card.buttons.find(({ text }) => matches(text, label))?.callback_data;
      if (!data) throw new Error(`No ${label} button among: ${card.buttons.map(({ text }) => text).join(', ')}`);
      return tg.tap(card, data, from);
    },
  };
  return person;
}
export type Person = ReturnType<typeof createPerson>;
