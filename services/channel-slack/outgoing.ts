// Sends, edits and deletes messages, and uploads files.
import type { KnownBlock } from '@slack/web-api';
import type { Envelope, OutgoingFile, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError, SERVER_ERROR_FAILURE } from '../../shared/channel-kit/failure.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { Refusal } from './client/client.ts';
import { blocksOf, editBlocksOf, notificationOf } from './format.ts';
import { attemptSend, findSent } from './send-once.ts';

/** Slack must not look for mentions in a message, or fetch any address in it. */
const NO_MENTIONS_OR_PREVIEWS = { parse: 'none', mrkdwn: false, unfurl_links: false, unfurl_media: false } as const;

/** Runs `call` on the address's conversation. If Slack refuses for a reason that the user can mend, says how. */
async function inConversation<Result>(bot: Bot, to: Address, call: (channel: string) => Promise<Result>) {
  try {
    return await call(await bot.directory.conversationIdOf(to.chat));
  } catch (error) {
    const advice: Record<string, string> = bot.texts.advice;
    const text = error instanceof Refusal && advice[error.code];
    throw text ? new ChannelError({ kind: 'refused', text }, error.message) : error;
  }
}

export function postBlocks(bot: Bot, envelope: Pick<Envelope, 'to' | 'key'>, text: string, blocks: KnownBlock[]) {
  const { to, key } = envelope;
  // The key is the first block's id. Unlike a message's metadata, that always comes back in history.
  const markedBlocks = blocks.map((block, index) => (index ? block : { ...block, block_id: key }));
  return inConversation(bot, to, async (channel) => {
    const sentTs = await findSent(bot, channel, envelope);
    if (sentTs) return sentTs;
    const request = { channel, thread_ts: to.thread, text, blocks: markedBlocks, ...NO_MENTIONS_OR_PREVIEWS };
    const { ts = '', message } = await attemptSend(bot, key, key, () => bot.api.chat.postMessage(request));
    if (!to.thread || !message || message.thread_ts) return ts;
    // The thread is gone, and Slack has put the reply outside it. The gateway sends it anew, with its session's name.
    await bot.api.chat.delete({ channel, ts });
    bot.sendLog.forget(key);
    throw new ChannelError({ kind: 'thread-gone' });
  });
}

/** A preview has no links, so that it does not change its look when it is first edited. */
export const post = (bot: Bot, part: Part) =>
  postBlocks(bot, part, notificationOf(part.blocks), blocksOf(part, { hasLinks: part.kind !== 'preview' }));

export async function updateBlocks(bot: Bot, to: Address, ts: string, blocks: KnownBlock[]) {
  await inConversation(bot, to, (channel) => bot.api.chat.update({ channel, ts, blocks, parse: 'none' }));
}

export const edit = (bot: Bot, ts: string, part: Part) => updateBlocks(bot, part.to, ts, editBlocksOf(part));

export async function remove(bot: Bot, to: Address, ts: string) {
  await inConversation(bot, to, (channel) => bot.api.chat.delete({ channel, ts }));
}

/** Resolves to the file's id. Slack makes the message later, and does not say which it is. */
export function upload(bot: Bot, { name, bytes }: OutgoingFile, envelope: Envelope) {
  const { api, http, texts } = bot;
  const { to, key } = envelope;
  return inConversation(bot, to, async (channel) => {
    if (!bytes.length) throw new ChannelError({ kind: 'refused', text: texts.emptyFile(name) }, 'an empty file');
    const sentTs = await findSent(bot, channel, envelope);
    if (sentTs) return sentTs;
    const place = await api.files.getUploadURLExternal({ filename: name, length: bytes.length });
    const { file_id: id = '', upload_url: url = '' } = place;
    const headers = { 'content-type': 'application/octet-stream' };
    const { status } = await http.request(url, { method: 'POST', headers, body: bytes });
    if (status !== 200)
      throw new ChannelError(status === 413 ? { kind: 'too-large' } : SERVER_ERROR_FAILURE, `HTTP ${status}`);
    const destination = to.thread ? { channel_id: channel, thread_ts: to.thread } : { channel_id: channel };
    await attemptSend(bot, key, id, () => api.files.completeUploadExternal({ files: [{ id }], ...destination }));
    return id;
  });
}
