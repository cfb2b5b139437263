// In Threaded Mode the app makes a topic for each message typed in the main view. Telegram reports that as two
// updates, the topic's notice and then the message, and only the notice says that the app made the topic.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Message } from 'grammy/types';
import { readRecord, writeAtomically } from '../../shared/base/files.ts';
import type { Service } from '../../shared/runtime/service.ts';

export function createNewTopics({ home, log }: Pick<Service, 'home' | 'log'>, botId: string) {
  const path = join(home.run, `telegram.${botId}.topics`);
  /** The topics that the app made and whose first message has not come. */
  const emptyTopics = new Set(readRecord<string[]>(path));
  let savedJson = JSON.stringify([...emptyTopics]);

  return {
    /** Whether this message is the first in a topic that the app made. Call it for every message, in order. */
    isFirst({ chat, message_thread_id: thread, forum_topic_created: creationNotice }: Message) {
      const topic = `${chat.id}/${thread}`;
      if (!creationNotice) return emptyTopics.delete(topic);
      if (creationNotice.is_name_implicit && chat.type === 'private') emptyTopics.add(topic);
      return false;
    },
    /** Saves the empty topics to disk. Call it before confirming updates, since Telegram never resends those. */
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
