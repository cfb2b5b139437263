// Tracks the topics that the Telegram app creates automatically. In Threaded Mode, a message typed outside any topic
// gets a new topic. Telegram sends a "topic created" notice and then the message, and only the notice says that the
// topic was automatic.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from 'grammy/types';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { telegram } from './manifest.ts';

export function createNewTopicTracker({ home, log }: Pick<Service, 'home' | 'log'>, botId: string) {
  const path = join(stateFolderOf(home, telegram), `${botId}.topics`);
  /** The topics that the Telegram app created automatically and that have no message yet. */
  const emptyTopics = new Set(readJsonFile<string[]>(path));
  let savedJson = JSON.stringify([...emptyTopics]);

  return {
    /**
     * Whether this message is the first in a topic that the Telegram app created automatically. Call this for every
     * message, in order, because it also records new topics.
     */
    isFirst({ chat, message_thread_id: thread, forum_topic_created: creationNotice }: Message) {
      const topicKey = `${chat.id}/${thread}`;
      if (!creationNotice) return emptyTopics.delete(topicKey);
      if (creationNotice.is_name_implicit && chat.type === 'private') emptyTopics.add(topicKey);
      return false;
    },
    /**
     * Saves the list of empty topics to disk. Call this before confirming updates to Telegram, which never resends a
     * confirmed update.
     */
    save() {
      const currentJson = JSON.stringify([...emptyTopics]);
      if (currentJson === savedJson) return;
      try {
        if (emptyTopics.size) writeAtomically(path, currentJson, { flush: false });
        else rmSync(path, { force: true });
        savedJson = currentJson;
      } catch (error) {
        log.warn('new topics not saved', { error });
      }
    },
  };
}
