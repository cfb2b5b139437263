// The database, the socket and the master key. Higher layers reach them only through the kernel's functions.
import type { Database } from 'better-sqlite3';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Sql } from '../../../shared/schema/sql.ts';
import type { Down } from '../../../shared/wire/frames.ts';

export interface Transport {
  /** Sends a frame to a peer. The frame was not sent if the result is `busy` (queue full) or `gone` (no such peer). */
  send(peer: string, frame: Down): Promise<'sent' | 'busy' | 'gone'>;
  /** Forgets the peer's connections, so that it must prove its key again. */
  disconnect(peer: string): void;
}

/** The resources that a gateway needs. Tests pass an in-memory database and a transport of their own. */
export interface Resources {
  service: Service;
  database: Database;
  transport: Transport;
  masterKey: Buffer;
}

export interface Internals extends Resources {
  sql: Sql;
  /** The state declared with `inMemory`, keyed by the function that creates each value. */
  memory: Map<() => unknown, unknown>;
}

export const INTERNALS = Symbol('kernel internals');
