// The channel's state across restarts, in one small file. Its cursors pass only events that the gateway has confirmed.
import { join } from 'node:path';
import { readRecord, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import type { Session } from './client/connection.ts';
import type { Identifies } from './client/identify-limit.ts';
import { discord } from './manifest.ts';

const DISCORD_EPOCH = 1_420_070_400_000;

/** Discord's ids begin with a timestamp, so a time can be turned into an id for comparison. */
export const idAt = (ms: number) => `${BigInt(ms - DISCORD_EPOCH) << 22n}`;
export const timeOf = (id: string) => Number(BigInt(id) >> 22n) + DISCORD_EPOCH;
export const laterOf = (id: string, other = id) => (BigInt(other) > BigInt(id) ? other : id);

/** A direct chat, a guild channel or a thread. */
export interface KnownChannel {
  type: number;
  name?: string;
  guild?: string;
  /** For a thread, the channel that it is in. */
  parent?: string;
  /** For a direct chat, the other person. */
  user?: string;
  /** The last message here that the gateway confirmed. */
  after?: string;
}

interface State {
  bot: string;
  /** The bot's user name. Discord sends it only when a new session starts. */
  name?: string;
  identifies: Identifies;
  session?: Session | null;
  /** Every message up to this id has been handled, in every channel. */
  floor: string;
  /** The channels in use by id, with the most recently used last. */
  places: Record<string, KnownChannel>;
}

export type StateFile = ReturnType<typeof openStateFile>;

/** If the file is missing or belongs to another bot, the state starts from now, so no old message is read. */
export function openStateFile(home: Home, bot: string) {
  const path = join(home.root, discord.homeFiles.state);
  const found = readRecord<State>(path);
  const state: State =
    found?.bot === bot ? found : { bot, identifies: { lastAt: 0, paidAt: 0 }, floor: idAt(Date.now()), places: {} };
  // An old copy only makes Discord repeat events, which the gateway ignores, so most saves need not wait for the disk.
  return { state, save: ({ flush = false } = {}) => writeAtomically(path, JSON.stringify(state), { flush }) };
}
