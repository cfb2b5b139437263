// Keeps the Discord channel's state across restarts, in one small file. An event is recorded as read only after the
// gateway has confirmed it.
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import type { Session } from './client/connection.ts';
import type { LoginRateLimitState } from './client/identify-limit.ts';
import { discord } from './manifest.ts';

const DISCORD_EPOCH_MS = 1_420_070_400_000;

/**
 * Returns the lowest Discord id for a given time. Ids begin with a timestamp, so the result can be compared with
 * message ids.
 */
export const snowflakeAt = (timeMs: number) => `${BigInt(timeMs - DISCORD_EPOCH_MS) << 22n}`;
/** Returns the time, in ms, at which a Discord id was created. */
export const creationTimeOf = (id: string) => Number(BigInt(id) >> 22n) + DISCORD_EPOCH_MS;
export const laterIdOf = (id: string, otherId = id) => (BigInt(otherId) > BigInt(id) ? otherId : id);

/** A direct chat, a guild channel or a thread. */
export interface KnownChannel {
  type: number;
  name?: string;
  guild?: string;
  /** The id of a thread's parent channel. */
  parent?: string;
  /** The id of the person in a direct chat. */
  user?: string;
  /**
   * The id of the last message in this channel that the gateway confirmed. After downtime, the channel's history is
   * read from this id on.
   */
  after?: string;
}

interface DiscordState {
  bot: string;
  /** The bot's user name. Discord sends it only when a new session starts. */
  name?: string;
  identifies: LoginRateLimitState;
  session?: Session | null;
  /** A message id. In every channel, all messages up to this id have been handled. */
  floor: string;
  /** The Discord channels that allowed users have used, keyed by id. The most recently used comes last. */
  places: Record<string, KnownChannel>;
}

export type StateFile = ReturnType<typeof openStateFile>;

/**
 * Loads the state file. If the file is missing or belongs to another bot, a new state starts at the current time, so
 * that old messages are not read.
 */
export function openStateFile(home: Home, botId: string) {
  const path = join(stateFolderOf(home, discord), discord.stateFiles.state);
  const savedState = readJsonFile<DiscordState>(path);
  const state: DiscordState =
    savedState?.bot === botId
      ? savedState
      : { bot: botId, identifies: { lastAt: 0, paidAt: 0 }, floor: snowflakeAt(Date.now()), places: {} };
  // Saves skip the flush to disk by default. A lost save only makes Discord repeat events, which the gateway ignores.
  return { state, save: ({ flush = false } = {}) => writeAtomically(path, JSON.stringify(state), { flush }) };
}
