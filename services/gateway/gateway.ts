// What every handler is given. A handler is synchronous and runs inside one transaction.

import type { Database } from 'better-sqlite3';
import { accessByChannel } from '../../shared/config/schema.ts';
import { deriveKey, masterKey } from '../../shared/secrets.ts';
import type { Service } from '../../shared/service.ts';
import { createSql } from '../../shared/store/sql.ts';
import { createVault } from '../../shared/vault.ts';
import type { Socket } from './peers/socket.ts';
import { damageIn, emptyLog } from './store/open.ts';

export function createGateway(service: Service, database: Database, socket: Socket) {
  const { config, home, log, scrubber, report } = service;
  const master = masterKey(home);
  const transaction = database.transaction((work: () => unknown) => work());
  function inTransaction(work: () => unknown) {
    try {
      return transaction(work);
    } catch (error) {
      const damage = damageIn(service, error);
      if (damage) service.fail(damage);
      throw error;
    }
  }
  const listeners: (() => void)[] = [];
  let effects: (() => void)[] = [];

  return {
    config,
    home,
    log,
    report,
    socket,
    language: config.language,
    access: accessByChannel(config),
    scrub: scrubber.scrub,
    db: createSql(database),
    emptyLog: () => emptyLog(database),
    vault: createVault(deriveKey(master, 'vault')),
    keys: {
      audit: deriveKey(master, 'audit'),
      choices: deriveKey(master, 'choices'),
      fingerprint: deriveKey(master, 'fingerprint'),
    },

    transact<Value>(work: () => Value) {
      effects = [];
      const value = inTransaction(work) as Value;
      for (const effect of [...effects, ...listeners]) effect();
      return value;
    },
    /** Holds back what cannot be undone until the present transaction has committed. */
    afterCommit: (effect: () => void) => void effects.push(effect),
    afterEveryCommit: (listener: () => void) => void listeners.push(listener),
  };
}
export type Gateway = ReturnType<typeof createGateway>;
