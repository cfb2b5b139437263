// A thread in Slack is the replies to a message, and has that message's id. A session's thread hangs from the task that
// began it, or else from a message in which the bot names the session.
import type { KnownBlock, RichTextElement } from '@slack/web-api';
import { tolerate } from '../../shared/channel-kit/failure.ts';
import type { Address } from '../../shared/wire/channel.ts';
import { type Bot, saveState } from './bot.ts';
import { notificationOf } from './format.ts';
import { SLASH_MESSAGE_ID_PREFIX } from './interactions.ts';
import { postBlocks, updateBlocks } from './outgoing.ts';

/** Mentions the session's starter. Slack notifies only those who follow a thread, and they must not miss a card. */
function titleBlocks(name: string, starter?: string): KnownBlock[] {
  const elements: RichTextElement[] = [{ type: 'text', text: name, style: { bold: true } }];
  if (starter) elements.push({ type: 'text', text: ' · ' }, { type: 'user', user_id: starter });
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
}

export async function openThread(
  bot: Bot,
  { chat }: Address,
  name: string,
  firstMessageId: string | undefined,
  key: string,
) {
  if (firstMessageId && !firstMessageId.startsWith(SLASH_MESSAGE_ID_PREFIX)) return firstMessageId;
  const { stateFile, directory, threadRequesters } = bot;
  const starter = threadRequesters.get(chat.id);
  const notification = notificationOf([{ type: 'paragraph', spans: [{ text: name }] }]);
  const ts = await postBlocks(bot, { to: { chat }, key }, notification, titleBlocks(name, starter));
  threadRequesters.delete(chat.id);
  stateFile.useThread(await directory.conversationIdOf(chat), ts, { starter, isOwn: true });
  saveState(bot);
  return ts;
}

/** Only a title that the bot posted can change. A person's message names its thread well enough. */
export async function renameThread(bot: Bot, { chat, thread: ts = '' }: Address, name: string) {
  const thread = bot.stateFile.findThread(await bot.directory.conversationIdOf(chat), ts);
  if (thread?.isOwn)
    await updateBlocks(bot, { chat }, ts, titleBlocks(name, thread.starter)).catch(tolerate('message-gone'));
}
