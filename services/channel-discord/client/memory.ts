// What must outlast a restart, in one small file. Nothing in it moves past an event that the gateway has not confirmed.
import { join } from 'node:path';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { discord } from '../manifest.ts';
import type { Session } from './connection.ts';
import type { Identifies } from './identifies.ts';

const DISCORD_EPOCH = 1_420_070_400_000;

/** Ids are in the order of time, so any moment has one. */
export const idAt = (ms: number) => `${BigInt(ms - DISCORD_EPOCH) << 22n}`;
export const timeOf = (id: string) => Number(BigInt(id) >> 22n) + DISCORD_EPOCH;
export const laterOf = (id: string, other = id) => (BigInt(other) > BigInt(id) ? other : id);

/** A direct chat, a guild channel or a thread. */
export interface Place {
  type: number;
  name?: string;
  guild?: string;
  /** Of a thread. */
  parent?: string;
  /** Of a direct chat. */
  user?: string;
  /** The last message here that the gateway confirmed. */
  after?: string;
}

interface Kept {
  bot: string;
  /** As of the last new session, since a resumed one does not say. */
  name?: string;
  identifies: Identifies;
  session?: Session | null;
  /** Every message up to this id, anywhere, has been dealt with. */
  floor: string;
  /** Those in use, the latest last. */
  places: Record<string, Place>;
}

export type Memory = ReturnType<typeof openMemory>;

/** A bot that is new here starts from now. */
export function openMemory(home: Home, bot: string) {
  const path = join(home.root, discord.homeFiles.state);
  const found = readRecord<Kept>(path);
  const kept: Kept =
    found?.bot === bot ? found : { bot, identifies: { lastAt: 0, paidAt: 0 }, floor: idAt(Date.now()), places: {} };
  // An old copy only makes Discord repeat events, which the gateway ignores, so most saves need not wait for the disk.
  return { kept, save: ({ flush = false } = {}) => writeAtomically(path, JSON.stringify(kept), { flush }) };
}
