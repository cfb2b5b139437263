// Slack forgets an event after about five minutes, so missed messages are read from the history of known conversations.
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import { chatWith } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { type Message, readMessages } from './history.ts';
import { type Conversation, compareTs, isAfter, timeOf, tsAt } from './state.ts';

/**
 * History lists no replies, only when each thread last had one. It is read this far back, to find the threads that have
 * new replies.
 */
const THREAD_SEARCH_MS = 7 * 24 * 3600_000;
/** An older thread takes a call of its own, so it is read only if it is among this many that were last used. */
const MAX_OLD_THREADS = 10;

/** A message, with the conversation that it is in. */
export interface Arrival {
  message: Message;
  channel: string;
  isRoom: boolean;
}

async function readConversation(bot: Bot, tryRead: TryRead, channel: string, conversation: Conversation) {
  const { after, user, threads } = conversation;
  const searchStart = tsAt(timeOf(after) - THREAD_SEARCH_MS);
  const messages = await readMessages(bot, { channel, oldest: searchStart }, tryRead);
  const threadsToRead = [
    ...messages.filter(({ latest_reply }) => latest_reply && isAfter(latest_reply, after)).map(({ ts }) => ts),
    ...Object.keys(threads)
      .slice(-MAX_OLD_THREADS)
      .filter((ts) => !isAfter(ts, searchStart)),
  ];
  for (const thread of threadsToRead) {
    const threadMessages = await readMessages(bot, { channel, thread, oldest: after }, tryRead);
    messages.push(...threadMessages.filter(({ ts }) => ts !== thread));
  }
  return messages
    .filter(({ ts }) => isAfter(ts, after))
    .map((message): Arrival => ({ message, channel, isRoom: !user }));
}

/** Reads the messages that came after the last one handled in each conversation, oldest first. */
export async function missedMessages(bot: Bot, tryRead: TryRead) {
  const { directory, stateFile, settings } = bot;
  const servedIds = bot.servedIds();
  for (const id of settings.allowChats) if (!/^[UW]/.test(id)) stateFile.keep(id);
  await Promise.all(servedIds.map((id) => tryRead(() => directory.conversationIdOf(chatWith(id)))));

  const conversations = Object.entries(stateFile.state.conversations).filter(
    ([, { user }]) => !user || servedIds.includes(user),
  );
  const [arrivals] = await Promise.all([
    Promise.all(conversations.map(([id, conversation]) => readConversation(bot, tryRead, id, conversation))),
    // Learn the names now, so that no later message has to wait for one.
    ...conversations.map(([id, { user }]) => (user ? directory.personName(user) : directory.roomTitle(id))),
  ]);
  return arrivals.flat().sort((a, b) => compareTs(a.message.ts, b.message.ts));
}
