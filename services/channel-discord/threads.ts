// Opens, renames and archives the public thread that each session gets.
import { ChannelType, RESTJSONErrorCodes as Code, ThreadAutoArchiveDuration } from '@discordjs/core/http-only';
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../shared/channel-kit/failure.ts';
import { shorten } from '../../shared/markdown/write.ts';
import type { Address } from '../../shared/wire/channel.ts';
import type { Bot } from './bot.ts';
import { isRefusalWithCode } from './client/client.ts';
import { SLASH_MESSAGE_ID_PREFIX } from './commands.ts';

const MAX_THREAD_NAME_CHARS = 100;

export function createThreads({ api, id: botId, knownChannels, log }: Bot): Channel['threads'] {
  async function startThread(
    channelId: string,
    name: string,
    firstMessageId?: string,
  ): Promise<{ id: string; type: number }> {
    const body = {
      name: shorten(name, MAX_THREAD_NAME_CHARS),
      auto_archive_duration: ThreadAutoArchiveDuration.OneWeek,
    };
    if (!firstMessageId) return api.channels.createThread(channelId, { ...body, type: ChannelType.PublicThread });
    try {
      return await api.channels.createThread(channelId, body, firstMessageId);
    } catch (error) {
      if (!isRefusalWithCode(error, Code.ThreadAlreadyCreatedForMessage, Code.UnknownMessage)) throw error;
      // A message can have only one thread, which shares the message's id. If that thread exists, reuse it only when
      // the bot created it, as in an earlier attempt.
      const existingThread = isRefusalWithCode(error, Code.UnknownMessage)
        ? undefined
        : await api.channels.get(firstMessageId);
      return existingThread && 'owner_id' in existingThread && existingThread.owner_id === botId
        ? existingThread
        : startThread(channelId, name);
    }
  }

  async function editThread({ thread = '' }: Address, body: { name: string } | { archived: true }) {
    try {
      await api.channels.edit(thread, body);
    } catch (error) {
      if (isRefusalWithCode(error, Code.UnknownChannel)) throw new ChannelError({ kind: 'thread-gone' });
      if (!isRefusalWithCode(error, Code.InvalidActionOnArchivedThread)) throw error;
    }
  }

  return {
    async open({ chat }, name, firstMessageId) {
      const lastSenderId = knownChannels.lastSenderIdByRoom.get(chat.id);
      const thread = await startThread(
        chat.id,
        name,
        firstMessageId?.startsWith(SLASH_MESSAGE_ID_PREFIX) ? undefined : firstMessageId,
      );
      knownChannels.remember(thread);
      knownChannels.store(thread.id);
      // Add the user to the thread. Discord notifies only a thread's members, and the user must not miss a card.
      if (lastSenderId)
        api.threads
          .addMember(thread.id, lastSenderId)
          .catch(({ message }) => log.warn('not added to the thread', { error: message }));
      return thread.id;
    },
    // Discord allows only two renames of a thread in ten minutes. `close` therefore never renames, so that this limit
    // cannot delay it.
    rename: (to, name) => editThread(to, { name: shorten(name, MAX_THREAD_NAME_CHARS) }),
    close: (to) => editThread(to, { archived: true }),
  };
}
