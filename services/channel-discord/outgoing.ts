// Sends messages, files and the typing indicator to Discord.
import { readFile } from 'node:fs/promises';
import { RESTJSONErrorCodes as Code, MessageFlags } from '@discordjs/core/http-only';
import type { Channel, Envelope, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { Refusal, refusedWith } from './client/client.ts';
import type { Permission } from './client/permissions.ts';
import { componentsOf, contentOf, NO_PINGS_OR_EMBEDS } from './format.ts';

/** Discord answers a repeat of the nonce with the first message, so a retry shows nothing twice. */
const newMessage = ({ kind, key }: Envelope) => ({
  ...NO_PINGS_OR_EMBEDS,
  flags: NO_PINGS_OR_EMBEDS.flags | (kind === 'notice' || kind === 'preview' ? MessageFlags.SuppressNotifications : 0),
  nonce: key,
  enforce_nonce: true,
});

const bodyOf = ({ blocks, buttons }: Part) => ({
  content: contentOf(blocks).trim() ? contentOf(blocks) : '…',
  components: componentsOf(buttons),
});

export function createOutgoing({ api, previewApi, knownChannels, texts }: Bot) {
  const apiFor = ({ kind }: Envelope) => (kind === 'preview' ? previewApi : api);

  function explain(error: unknown, { thread }: Address, needs: Permission) {
    if (!(error instanceof Refusal)) return error;
    const refused = (text: string) => new ChannelError({ kind: 'refused', text }, `${error.message} (${needs})`);
    // Report a thread that the bot cannot write in as gone, so that the gateway sends to the parent channel.
    const cannotSend = error.code === Code.MissingPermissions && needs === 'Send Messages';
    if (thread && (cannotSend || refusedWith(error, Code.UnknownChannel, Code.ThreadLocked)))
      return new ChannelError({ kind: 'thread-gone' }, error.message);
    if (error.code === Code.MissingAccess) return refused(texts.lacks('View Channel'));
    if (error.code === Code.MissingPermissions) return refused(texts.lacks(needs));
    return error.code === Code.MessageWasBlockedByAutomaticModeration ? refused(texts.autoMod) : error;
  }

  /** Runs `call` on the address's Discord channel. If that is an archived thread, reopens it and tries again. */
  async function inChannel<Result>(
    to: Address,
    call: (channel: string) => Promise<Result>,
    needs: Permission = 'Send Messages',
  ) {
    try {
      const channel = await knownChannels.channelOf(to);
      return await call(channel).catch(async (error) => {
        if (!refusedWith(error, Code.InvalidActionOnArchivedThread)) throw error;
        await api.channels.edit(channel, { archived: false });
        return call(channel);
      });
    } catch (error) {
      throw explain(error, to, needs);
    }
  }

  return {
    async post(part) {
      const body = { ...newMessage(part), ...bodyOf(part) };
      return (await inChannel(part.to, (channel) => apiFor(part).channels.createMessage(channel, body))).id;
    },
    async upload({ path, name, mime }, envelope) {
      const body = { ...newMessage(envelope), files: [{ name, contentType: mime, data: await readFile(path) }] };
      return (await inChannel(envelope.to, (channel) => api.channels.createMessage(channel, body), 'Attach Files')).id;
    },
    maxUploadBytes: 10 * 2 ** 20,
    async edit(message, part) {
      await inChannel(part.to, (channel) =>
        apiFor(part).channels.editMessage(channel, message, { ...NO_PINGS_OR_EMBEDS, ...bodyOf(part) }),
      );
    },
    remove: (to, message) => inChannel(to, (channel) => api.channels.deleteMessage(channel, message)),
    typing: { refreshMs: 8000, show: (to) => inChannel(to, (channel) => previewApi.channels.showTyping(channel)) },
    // Discord allows about five edits in five seconds in a channel. Previews use fewer, so cards can be edited too.
    preview: { pace: () => ({ everyMs: 1500 }) },
  } satisfies Partial<Channel>;
}
