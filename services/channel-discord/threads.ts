// A public thread for each session.
import { ChannelType, RESTJSONErrorCodes as Code, ThreadAutoArchiveDuration } from '@discordjs/core/http-only';
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import { refusedWith } from './client/client.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { SLASH } from './commands.ts';

const MAX_NAME_CHARS = 100;

export function createThreads({ api, id: me, places, log }: Bot): Channel['threads'] {
  async function start(channel: string, name: string, from?: string): Promise<{ id: string; type: number }> {
    const body = { name: shorten(name, MAX_NAME_CHARS), auto_archive_duration: ThreadAutoArchiveDuration.OneWeek };
    if (!from) return api.channels.createThread(channel, { ...body, type: ChannelType.PublicThread });
    try {
      return await api.channels.createThread(channel, body, from);
    } catch (error) {
      if (!refusedWith(error, Code.ThreadAlreadyCreatedForMessage, Code.UnknownMessage)) throw error;
      // A message's thread has its id. It is an earlier attempt's, unless a person was quicker.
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
      const asker = places.askers.get(chat.id);
      const thread = await start(chat.id, name, from?.startsWith(SLASH) ? undefined : from);
      places.note(thread);
      places.keep(thread.id);
      // Only a thread's members are told of its cards.
      if (asker)
        api.threads
          .addMember(thread.id, asker)
          .catch(({ message }) => log.warn('not added to the thread', { error: message }));
      return thread.id;
    },
    // Names have a limit of their own, two in ten minutes, which must not hold up archiving.
    rename: (to, name) => change(to, { name: shorten(name, MAX_NAME_CHARS) }),
    close: (to) => change(to, { archived: true }),
  };
}
