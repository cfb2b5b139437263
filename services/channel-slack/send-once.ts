// Sends a message or a file at most once: after an attempt with no clear outcome, history is searched for it first.
import type { Envelope } from '../../shared/channel-kit/channel.ts';
import { failureOf, tolerate } from '../../shared/channel-kit/failure.ts';
import { wait } from '../../shared/channel-kit/wait.ts';
import type { Bot } from './bot.ts';
import { type Message, readMessages } from './history.ts';
import { tsAt } from './state.ts';

/** How long after a request Slack may still be carrying it out. */
const SETTLE_MS = 2000;
/** How far this machine's clock may be ahead of Slack's. */
const CLOCK_MARGIN_MS = 10 * 60_000;

const hasMark = ({ blocks = [], files = [] }: Message, mark: string) =>
  blocks[0]?.block_id === mark || files.some(({ id }) => id === mark);

/** Resolves to the id of the message that an earlier attempt with this key left in the chat, if there is one. */
export async function findSent(bot: Bot, channel: string, { key, to }: Pick<Envelope, 'key' | 'to'>) {
  const attempt = bot.sendLog.find(key);
  if (!attempt) return undefined;
  await wait(Math.max(0, Math.min(SETTLE_MS, attempt.at + SETTLE_MS - Date.now())));
  const range = { channel, oldest: tsAt(attempt.at - CLOCK_MARGIN_MS) };
  // If history may not be read, the message is sent again. That is better than losing it.
  const read = (thread?: string) => readMessages(bot, { ...range, thread }).catch(tolerate('refused', 'thread-gone'));
  // A reply to a deleted message lands outside any thread.
  const messages = (await read(to.thread)) ?? (await read()) ?? [];
  return messages.find((message) => message.user === bot.id && hasMark(message, attempt.mark))?.ts;
}

/** Makes the call that puts a message in the chat. `mark` is how `findSent` would know that message. */
export async function attemptSend<Result>({ sendLog }: Bot, key: string, mark: string, call: () => Promise<Result>) {
  sendLog.note(key, mark);
  try {
    return await call();
  } catch (error) {
    if (failureOf(error)?.kind !== 'unreachable') sendLog.forget(key);
    throw error;
  }
}
