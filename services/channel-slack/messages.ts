// Passes messages and their edits to the gateway, and records how far each conversation has been handled.

import type { Say } from '../../shared/channel-kit/channel.ts';
import { setAndEvictOldest } from '../../shared/channel-kit/recent.ts';
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import { chatWith } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import type { Arrival } from './catch-up.ts';
import { isByPerson, isForBot, quoteThreadStart, readContent, threadOf } from './incoming.ts';
import { timeOf } from './state.ts';

/** Slack's apps split a long paste into messages of up to 4,000 characters. */
const MIN_PASTE_PIECE_CHARS = 3000;

export function createMessageHandler(bot: Bot, say: Say, tryRead: TryRead) {
  const { directory, stateFile, settings } = bot;
  /** The conversations and senders whose last message may have been a piece of a paste. */
  const openPastes = new Map<string, true>();

  /** Resolves once the gateway has committed the message, to whether it was passed on at all. */
  async function passOn(arrival: Arrival, editedTs?: string) {
    const { message, channel, isRoom } = arrival;
    if (!isByPerson(message, bot.id) || stateFile.state.pairingCodes?.includes(message.ts)) return false;
    const { user, ts } = message;
    const pasteKey = `${channel}/${user}`;
    const mayContinuePaste = !editedTs && openPastes.delete(pasteKey);
    const isAddressed = await isForBot(bot, arrival);
    if (!isAddressed && !mayContinuePaste) return false;

    // The gateway refuses strangers. They are told apart here only to keep their conversations out of the state file.
    const isServed = isAddressed && bot.servedIds().includes(user);
    const thread = threadOf(message);
    const [content, name, chatTitle] = await Promise.all([
      readContent(bot, message),
      directory.personName(user),
      isRoom ? directory.roomTitle(channel) : undefined,
    ]);
    const isCommand = content.text.startsWith('/');
    // Someone who calls the bot into a thread means what that thread is about, as in "fix this" under an alert.
    const entersThread = isServed && thread && !isCommand && !content.quote && !stateFile.findThread(channel, thread);
    const quotation = entersThread ? await tryRead(() => quoteThreadStart(bot, channel, thread)) : undefined;
    const more = (!editedTs && (message.text ?? '').length >= MIN_PASTE_PIECE_CHARS) || undefined;
    if (more) setAndEvictOldest(openPastes, pasteKey, true);
    if (isServed) stateFile.keep(channel, isRoom ? undefined : user);
    if (isServed && isRoom && thread && isCommand) bot.threadRequesters.set(channel, user);

    await say(
      {
        type: 'message',
        chat: isRoom ? { id: channel, room: true } : chatWith(user),
        thread,
        chatTitle,
        threads: settings.threads,
        sender: { id: user, name },
        message: ts,
        sentAt: timeOf(editedTs ?? ts),
        ...content,
        ...quotation,
        edited: editedTs ? true : undefined,
        more,
        overheard: !isAddressed || undefined,
      },
      // History has no event ids, so a fact is named by its message. It is then the same however the message arrives.
      [channel, ts, editedTs].filter(Boolean).join('/'),
    );
    if (isServed) stateFile.useThread(channel, thread ?? ts, thread ? {} : { starter: user });
    return true;
  }

  return {
    /** Resolves to whether the state file needs saving. */
    async onMessage(arrival: Arrival) {
      const wasPassedOn = await passOn(arrival);
      stateFile.markHandled(arrival.channel, arrival.message.ts);
      return wasPassedOn;
    },
    /** Slack reports a new link preview or a new reply as a change too. Those leave the text as it was. */
    async onChange(arrival: Arrival, previousText: string | undefined) {
      const { edited, text } = arrival.message;
      return Boolean(edited?.ts) && text !== previousText && passOn(arrival, edited?.ts);
    },
  };
}
