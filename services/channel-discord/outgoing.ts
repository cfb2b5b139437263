// Messages, files and typing, each as one call to Discord.
import { readFile } from 'node:fs/promises';
import { RESTJSONErrorCodes as Code, MessageFlags } from '@discordjs/core/http-only';
import type { Channel, Envelope, Part } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import { Refusal, refusedWith } from './client/client.ts';
import type { Permission } from './client/permissions.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { componentsOf, contentOf, INERT } from './format.ts';

/** Discord answers a repeat of the nonce with the first message, so a retry shows nothing twice. */
const newMessage = ({ kind, key }: Envelope) => ({
  ...INERT,
  flags: INERT.flags | (kind === 'notice' || kind === 'preview' ? MessageFlags.SuppressNotifications : 0),
  nonce: key,
  enforce_nonce: true,
});

const bodyOf = ({ blocks, buttons }: Part) => ({
  content: contentOf(blocks).trim() ? contentOf(blocks) : '…',
  components: componentsOf(buttons),
});

export function createOutgoing({ api, previews, places, texts }: Bot) {
  const laneOf = ({ kind }: Envelope) => (kind === 'preview' ? previews : api);

  function explain(error: unknown, { thread }: Address, needs: Permission) {
    if (!(error instanceof Refusal)) return error;
    const refused = (text: string) => new ChannelError({ kind: 'refused', text }, `${error.message} (${needs})`);
    // A thread that cannot be written in is as good as gone, and what was meant for it must still arrive.
    const mute = error.code === Code.MissingPermissions && needs === 'Send Messages';
    if (thread && (mute || refusedWith(error, Code.UnknownChannel, Code.ThreadLocked)))
      return new ChannelError({ kind: 'thread-gone' }, error.message);
    if (error.code === Code.MissingAccess) return refused(texts.lacks('View Channel'));
    if (error.code === Code.MissingPermissions) return refused(texts.lacks(needs));
    return error.code === Code.MessageWasBlockedByAutomaticModeration ? refused(texts.autoMod) : error;
  }

  async function at<Result>(
    to: Address,
    call: (channel: string) => Promise<Result>,
    needs: Permission = 'Send Messages',
  ) {
    try {
      const channel = await places.channelOf(to);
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
      return (await at(part.to, (channel) => laneOf(part).channels.createMessage(channel, body))).id;
    },
    async upload({ path, name, mime }, envelope) {
      const body = { ...newMessage(envelope), files: [{ name, contentType: mime, data: await readFile(path) }] };
      return (await at(envelope.to, (channel) => api.channels.createMessage(channel, body), 'Attach Files')).id;
    },
    maxUploadBytes: 10 * 2 ** 20,
    async edit(message, part) {
      await at(part.to, (channel) =>
        laneOf(part).channels.editMessage(channel, message, { ...INERT, ...bodyOf(part) }),
      );
    },
    remove: (to, message) => at(to, (channel) => api.channels.deleteMessage(channel, message)),
    typing: { refreshMs: 8000, show: (to) => at(to, (channel) => previews.channels.showTyping(channel)) },
    // A channel takes about five edits in five seconds, and some must be left for cards.
    preview: { pace: () => ({ everyMs: 1500 }) },
  } satisfies Partial<Channel>;
}
