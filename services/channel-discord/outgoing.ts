// Sends messages, files and the typing indicator to Discord.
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
    call: (channelId: string) => Promise<Result>,
    neededPermission: Permission = 'Send Messages',
  ) {
    try {
      const channelId = await knownChannels.channelIdOf(to);
      return await call(channelId).catch(async (error) => {
        if (!isRefusalWithCode(error, Code.InvalidActionOnArchivedThread)) throw error;
        await api.channels.edit(channelId, { archived: false });
        return call(channelId);
      });
    } catch (error) {
      throw explainRefusal(error, to, neededPermission);
    }
  }

  return {
    async post(part) {
      const body = { ...newMessageFields(part), ...bodyOf(part) };
      return (await callInChannel(part.to, (channelId) => apiFor(part).channels.createMessage(channelId, body))).id;
    },
    async upload({ name, mime, bytes }, envelope) {
      const body = { ...newMessageFields(envelope), files: [{ name, contentType: mime, data: bytes }] };
      return (
        await callInChannel(envelope.to, (channelId) => api.channels.createMessage(channelId, body), 'Attach Files')
      ).id;
    },
    maxUploadBytes: 10 * 2 ** 20,
    async edit(messageId, part) {
      await callInChannel(part.to, (channelId) =>
        apiFor(part).channels.editMessage(channelId, messageId, { ...NO_PINGS_OR_EMBEDS, ...bodyOf(part) }),
      );
    },
    remove: (to, messageId) => callInChannel(to, (channelId) => api.channels.deleteMessage(channelId, messageId)),
    typing: {
      refreshMs: 8000,
      show: (to) => callInChannel(to, (channelId) => previewApi.channels.showTyping(channelId)),
    },
    // Discord allows about five edits in five seconds in a channel. Previews stay below that limit, so that a card can
    // still be edited without delay.
    preview: { pace: () => ({ everyMs: 1500 }) },
  } satisfies Partial<Channel>;
}
