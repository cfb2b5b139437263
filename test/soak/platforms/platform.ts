// What the soak needs of a fake platform: four people at their desks, and the ways in which it can go wrong.
import type { TestHome } from '../../support/home.ts';
import type { ChannelName, Post } from '../record.ts';

export interface Desk {
  /** Goes on in the last thread unless `anew`. Returns how to have the platform deliver the message again. */
  write(text: string, anew: boolean): () => void;
  /** The person's name in the config, if they have an entry there. */
  person?: 'traveller';
  /** Has the platform refuse every message with this text, until the returned function is called. */
  withhold?(text: string): () => void;
}

export interface Platform {
  name: ChannelName;
  config: { allowChats?: string[]; [setting: string]: unknown };
  env?: NodeJS.ProcessEnv;
  prepare?(home: TestHome): void;
  desks: Desk[];
  /** Entries for `people` in the config. */
  people?: object[];
  writeAsLead?(text: string): void;
  intercept(fault: (call: { holdMs?: number; loseAnswer?: boolean }) => void): unknown;
  outage(ms: number): unknown;
  throttle(): void;
  close(): Promise<unknown>;
}

export type Show = (post: Omit<Post, 'at' | 'channel'>) => void;

export const SEATS = [1, 2, 3, 4];

/** A fake keeps all that it sees, for tests to search. Here each entry is read once, as it comes. */
export function divert<Entry>(list: Entry[], take: (entry: Entry) => unknown = () => {}) {
  list.push = (entry) => Number(take(entry));
}
