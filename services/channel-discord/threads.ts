// Opens, renames and archives the public thread that each session gets.
import { ChannelType, RESTJSONErrorCodes as Code, ThreadAutoArchiveDuration } from '@discordjs/core/http-only';
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { refusedWith } from './client/client.ts';
import { SLASH_PREFIX } from './commands.ts';

const MAX_NAME_CHARS = 100;

export function createThreads({ api, id: me, knownChannels, log }: Bot): Channel['threads'] {
  async function start(channel: string, name: string, from?: string): Promise<{ id: string; type: number }> {
    const body = { name: shorten(name, MAX_NAME_CHARS), auto_archive_duration: ThreadAutoArchiveDuration.OneWeek };
    if (!from) return api.channels.createThread(channel, { ...body, type: ChannelType.PublicThread });
    try {
      return await api.channels.createThread(channel, body, from);
    } catch (error) {
      if (!refusedWith(error, Code.ThreadAlreadyCreatedForMessage, Code.UnknownMessage)) throw error;
      // A thread has the id of the message that it starts from. Reuse it only if the bot made it in an earlier attempt.
      const existing = refusedWith(error, Code.UnknownMessage) ? undefined : await api.channels.get(from);
      return existing && 'owner_id' in existing && existing.owner_id === me ? existing : start(channel, name);
    }
  }

  async function change({ thread = '' }: Address, body: { name: string } | { archived: true }) {
    try {
      await api.channels.edit(thread, body);
    } catch (error) {
      if (refusedWith(error, Code.UnknownChannel)) throw new ChannelError({ kind: 'thread-gone' });
      if (!refusedWith(error, Code.InvalidActionOnArchivedThread)) throw error;
    }
  }

  return {
    async open({ chat }, name, from) {
      const lastSender = knownChannels.lastSenders.get(chat.id);
      const thread = await start(chat.id, name, from?.startsWith(SLASH_PREFIX) ? undefined : from);
      knownChannels.remember(thread);
      knownChannels.store(thread.id);
      // Discord notifies only a thread's members, and the user must be notified of cards.
      if (lastSender)
        api.threads
          .addMember(thread.id, lastSender)
          .catch(({ message }) => log.warn('not added to the thread', { error: message }));
      return thread.id;
    },
    // Renames are limited to two in ten minutes, so archiving is a separate call that never waits for one.
    rename: (to, name) => change(to, { name: shorten(name, MAX_NAME_CHARS) }),
    close: (to) => change(to, { archived: true }),
  };
}
