// Remembers the latest messages that Caraka sent. Signal has no idempotency key and no history to look in, and an edit
// has to name the edit before it.
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { SendResult } from './client/protocol.ts';

const MAX_MESSAGES = 500;

interface SentMessage {
  key?: string;
  /** The timestamp of the message, which is its id, and then that of each edit. */
  revisions: number[];
}

export type SentMessages = ReturnType<typeof openSentMessages>;

// A request's id says what it was for, so that even the next process can record its result.
export const postRequestId = (key: string) => `post/${key}`;
export const editRequestId = (messageId: string, key: string) => `edit/${messageId}/${key}`;

export function openSentMessages(stateFolder: string, log: Log) {
  const file = join(stateFolder, 'sent.json');
  let messages = readJsonFile<SentMessage[]>(file) ?? [];
  const find = (timestamp: number) => messages.find(({ revisions }) => revisions.includes(timestamp));

  function save(newMessages: SentMessage[]) {
    messages = newMessages.slice(-MAX_MESSAGES);
    try {
      writeAtomically(file, JSON.stringify(messages), { flush: false });
    } catch (error) {
      log.error('sent messages not written', { error });
    }
  }

  const revisionsOf = (messageId: string) => find(Number(messageId))?.revisions ?? [Number(messageId)];
  const without = (messageId: string) => messages.filter(({ revisions }) => revisions[0] !== Number(messageId));

  return {
    record(requestId: string, result: unknown) {
      const [purpose, subject = ''] = requestId.split('/');
      if (purpose !== 'post' && purpose !== 'edit') return;
      const { timestamp, results } = result as SendResult;
      if (find(timestamp) || (results.length && !results.some(({ type }) => type === 'SUCCESS'))) return;
      if (purpose === 'post') save([...messages, { key: subject, revisions: [timestamp] }]);
      else save([...without(subject), { ...find(Number(subject)), revisions: [...revisionsOf(subject), timestamp] }]);
    },
    /** The id of the message that was already sent with this idempotency key. */
    idOf: (key: string) => messages.find((message) => message.key === key)?.revisions[0]?.toString(),
    has: (timestamp: number) => find(timestamp) !== undefined,
    revisionsOf,
    forget: (messageId: string) => save(without(messageId)),
  };
}
