// Sends messages, files and the typing indicator to Discord.
import { readFile } from 'node:fs/promises';
import { RESTJSONErrorCodes as Code, MessageFlags } from '@discordjs/core/http-only';
import type { Channel, Envelope, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { isRefusalWithCode, Refusal } from './client/client.ts';
import type { Permission } from './client/permissions.ts';
import { buttonRowsOf, messageTextOf, NO_PINGS_OR_EMBEDS } from './format.ts';

/** The fields of every new message. Discord ignores a second message with the same nonce, so retries are safe. */
const newMessageFields = ({ kind, key }: Envelope) => ({
  ...NO_PINGS_OR_EMBEDS,
  flags: NO_PINGS_OR_EMBEDS.flags | (kind === 'notice' || kind === 'preview' ? MessageFlags.SuppressNotifications : 0),
  nonce: key,
  enforce_nonce: true,
});

export function createSendMethods({ api, previewApi, knownChannels, texts, commandIds }: Bot) {
  function bodyOf(part: Part) {
    const text = messageTextOf(part, commandIds);
    return { content: text.trim() ? text : '…', components: buttonRowsOf(part.buttons) };
  }
  const apiFor = ({ kind }: Envelope) => (kind === 'preview' ? previewApi : api);

  function explainRefusal(error: unknown, { thread }: Address, neededPermission: Permission) {
    if (!(error instanceof Refusal)) return error;
    const refusalWithText = (text: string) =>
      new ChannelError({ kind: 'refused', text }, `${error.message} (${neededPermission})`);
    // If the bot cannot write in a thread, report the thread as gone. The gateway then sends to the parent channel.
    const cannotSend = error.code === Code.MissingPermissions && neededPermission === 'Send Messages';
    if (thread && (cannotSend || isRefusalWithCode(error, Code.UnknownChannel, Code.ThreadLocked)))
      return new ChannelError({ kind: 'thread-gone' }, error.message);
    if (error.code === Code.MissingAccess) return refusalWithText(texts.lacks('View Channel'));
    if (error.code === Code.MissingPermissions) return refusalWithText(texts.lacks(neededPermission));
    return error.code === Code.MessageWasBlockedByAutomaticModeration ? refusalWithText(texts.autoMod) : error;
  }

  /** Runs `call` on the address's Discord channel. If that is an archived thread, reopens it and tries again. */
  async function callInChannel<Result>(
    to: Address,
    call: (channel: string) => Promise<Result>,
    neededPermission: Permission = 'Send Messages',
  ) {
    try {
      const channel = await knownChannels.channelOf(to);
      return await call(channel).catch(async (error) => {
        if (!isRefusalWithCode(error, Code.InvalidActionOnArchivedThread)) throw error;
        await api.channels.edit(channel, { archived: false });
        return call(channel);
      });
    } catch (error) {
      throw explainRefusal(error, to, neededPermission);
    }
  }

  return {
    async post(part) {
      const body = { ...newMessageFields(part), ...bodyOf(part) };
      return (await callInChannel(part.to, (channel) => apiFor(part).channels.createMessage(channel, body))).id;
    },
    async upload({ path, name, mime }, envelope) {
      const body = { ...newMessageFields(envelope), files: [{ name, contentType: mime, data: await readFile(path) }] };
      return (await callInChannel(envelope.to, (channel) => api.channels.createMessage(channel, body), 'Attach Files'))
        .id;
    },
    maxUploadBytes: 10 * 2 ** 20,
    async edit(message, part) {
      await callInChannel(part.to, (channel) =>
        apiFor(part).channels.editMessage(channel, message, { ...NO_PINGS_OR_EMBEDS, ...bodyOf(part) }),
      );
    },
    remove: (to, message) => callInChannel(to, (channel) => api.channels.deleteMessage(channel, message)),
    typing: { refreshMs: 8000, show: (to) => callInChannel(to, (channel) => previewApi.channels.showTyping(channel)) },
    // Discord allows about five edits in five seconds in a channel. Previews stay below that limit, so that a card can
    // still be edited without delay.
    preview: { pace: () => ({ everyMs: 1500 }) },
  } satisfies Partial<Channel>;
}
