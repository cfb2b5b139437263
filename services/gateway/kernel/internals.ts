// What only the kernel may touch: the database, the socket and the key. Everything above reaches them through its functions.
import type { Database } from 'better-sqlite3';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Sql } from '../../../shared/schema/sql.ts';
import type { Down } from '../../../shared/wire/frames.ts';

export interface Transport {
  /** `busy` and `gone` both mean that the frame certainly did not leave. */
  send(peer: string, frame: Down): Promise<'sent' | 'busy' | 'gone'>;
}

/** What a gateway runs on. Tests give it a database in memory and a transport of their own. */
export interface Resources {
  service: Service;
  database: Database;
  transport: Transport;
  masterKey: Buffer;
}

export interface Internals extends Resources {
  sql: Sql;
  /** The values of `inMemory`, by the function that made each. */
  memory: Map<() => unknown, unknown>;
}

export const INTERNALS = Symbol('kernel internals');
