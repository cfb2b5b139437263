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
  const empty = new Set(readRecord<string[]>(path));
  let saved = JSON.stringify([...empty]);

  return {
    /** Whether this message is the first in a topic that the app made. Call it for every message, in order. */
    isFirst({ chat, message_thread_id: thread, forum_topic_created: created }: Message) {
      const topic = `${chat.id}/${thread}`;
      if (!created) return empty.delete(topic);
      if (created.is_name_implicit && chat.type === 'private') empty.add(topic);
      return false;
    },
    /** Call it before updates are confirmed, since Telegram never repeats a confirmed notice. */
    save() {
      const current = JSON.stringify([...empty]);
      if (current === saved) return;
      try {
        if (empty.size) writeAtomically(path, current, { flush: false });
        else rmSync(path, { force: true });
        saved = current;
      } catch (error) {
        log.warn('new topics not saved', { error });
      }
    },
  };
}
