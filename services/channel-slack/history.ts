// Reads a conversation's messages from Slack, page by page.

import type { ConversationsHistoryResponse } from '@slack/web-api';
import type { TryRead } from '../../shared/channel-kit/retrier.ts';
import type { Client } from './client/client.ts';

const PAGE_SIZE = 999;

/** A message as history has it. An event has the same fields. */
export type Message = NonNullable<ConversationsHistoryResponse['messages']>[number] & { ts: string };

interface Range {
  channel: string;
  /** With this, the thread's first message and its replies are read. Without it, only messages outside threads are. */
  thread?: string;
  /** Only later messages are read. */
  oldest: string;
}

export async function readMessages({ api }: Client, range: Range, tryRead: TryRead = (call) => call()) {
  const { channel, thread, oldest } = range;
  const messages: Message[] = [];
  let cursor: string | undefined;
  do {
    const query = { channel, oldest, cursor, limit: PAGE_SIZE };
    const page = await tryRead<{ messages?: unknown[]; response_metadata?: { next_cursor?: string } }>(() =>
      thread ? api.conversations.replies({ ...query, ts: thread }) : api.conversations.history(query),
    );
    messages.push(...((page?.messages ?? []) as Message[]));
    cursor = page?.response_metadata?.next_cursor;
  } while (cursor);
  return messages;
}

/** The first message of a thread. */
export async function readThreadStart({ api }: Client, channel: string, ts: string) {
  const { messages } = await api.conversations.replies({ channel, ts, limit: 1 });
  return messages?.[0] as Message | undefined;
}
