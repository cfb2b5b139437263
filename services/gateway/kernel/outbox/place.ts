// A place is where a message goes: a channel, a chat, and perhaps a thread or a session.

import * as z from 'zod/v4';
import { Address } from '../../../../shared/wire/channel.ts';

/**
 * Where a message goes. If `session` is set, its thread is looked up at the time of sending, so the thread need not
 * exist yet.
 */
export const Place = Address.extend({ channel: z.string(), session: z.string().optional() });
export type Place = z.infer<typeof Place>;

/** Builds a place from the columns of a database row. */
export const placeOfRow = (row: {
  channel: string;
  chat: string;
  room: number | null;
  thread: string | null;
}): Place => ({
  channel: row.channel,
  chat: { id: row.chat, room: Boolean(row.room) },
  thread: row.thread ?? undefined,
});

export const addressOf = ({ chat, thread }: Address): Address => ({ chat, thread });
