// Keeps the channel's state across restarts, in one small file. A read position moves past an event only once the
// gateway has confirmed that event.
import { join } from 'node:path';
import { readRecord, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import type { Session } from './client/connection.ts';
import type { IdentifyBucket } from './client/identify-limit.ts';
import { discord } from './manifest.ts';

const DISCORD_EPOCH = 1_420_070_400_000;

/** Discord's ids begin with a timestamp, so a time can be turned into an id for comparison. */
export const idAt = (timeMs: number) => `${BigInt(timeMs - DISCORD_EPOCH) << 22n}`;
export const timeOf = (id: string) => Number(BigInt(id) >> 22n) + DISCORD_EPOCH;
export const laterOf = (id: string, otherId = id) => (BigInt(otherId) > BigInt(id) ? otherId : id);

/** A direct chat, a guild channel or a thread. */
export interface KnownChannel {
  type: number;
  name?: string;
  guild?: string;
  /** The id of a thread's parent channel. */
  parent?: string;
  /** The id of the person in a direct chat. */
  user?: string;
  /** The id of the last message in this channel that the gateway confirmed. Catching up starts after it. */
  after?: string;
}

interface State {
  bot: string;
  /** The bot's user name. Discord sends it only when a new session starts. */
  name?: string;
  identifies: IdentifyBucket;
  session?: Session | null;
  /** Every message up to this id has been handled, in every channel. */
  floor: string;
  /** The channels in use by id, with the most recently used last. */
  places: Record<string, KnownChannel>;
}

export type StateFile = ReturnType<typeof openStateFile>;

/** If the file is missing or belongs to another bot, the state starts from now, so no old message is read. */
export function openStateFile(home: Home, botId: string) {
  const path = join(home.root, discord.homeFiles.state);
  const savedState = readRecord<State>(path);
  const state: State =
    savedState?.bot === botId
      ? savedState
      : { bot: botId, identifies: { lastAt: 0, paidAt: 0 }, floor: idAt(Date.now()), places: {} };
  // Saves skip the flush to disk by default. A lost save only makes Discord repeat events, which the gateway ignores.
  return { state, save: ({ flush = false } = {}) => writeAtomically(path, JSON.stringify(state), { flush }) };
}
