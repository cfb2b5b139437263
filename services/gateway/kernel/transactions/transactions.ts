// Every handler is synchronous and runs in one transaction, so its rows and orders are committed together or not at
// all.

import { messageOf } from '../../../../shared/base/errors.ts';
import { storeTexts } from '../../../../shared/schema/texts.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { corruptionErrorFor, isStorageFault } from '../store/faults.ts';

declare module '../context.ts' {
  interface Module {
    /** Called after every transaction that commits. */
    onCommit?(gw: Gateway): void;
  }
}

const currentTransaction = inMemory(() => ({ effects: [] as (() => void)[] }));

/**
 * Delays an effect that cannot be rolled back, such as sending a frame, until the current transaction has committed.
 */
export function afterCommit(gw: Gateway, effect: () => void) {
  currentTransaction(gw).effects.push(effect);
}

export function transact<Value>(gw: Gateway, work: () => Value) {
  const { database, service } = gw[INTERNALS];
  const effects: (() => void)[] = [];
  currentTransaction(gw).effects = effects;
  let value: Value;
  try {
    value = database.transaction(work)();
  } catch (error) {
    const corruptionError = corruptionErrorFor(service, error);
    if (corruptionError) service.fail(corruptionError);
    throw error;
  }
  for (const effect of effects) effect();
  for (const module of gw.modules) module.onCommit?.(gw);
  return value;
}

/**
 * Commits `work` and returns whether anything was committed. If the work throws, the error is audited and `recover` is
 * committed in its place, so that one bad fact blocks no other. If the disk fails, the caller must try again later.
 */
export function tryToCommit(gw: Gateway, label: string, work: () => void, recover?: () => void) {
  const { report } = gw[INTERNALS].service;
  function commit() {
    try {
      transact(gw, work);
    } catch (error) {
      if (isStorageFault(error)) throw error;
      gw.log.error('handler failed', { what: label, error });
      transact(gw, () => {
        audit(gw, 'error', {}, { what: label, error: messageOf(error) });
        recover?.();
      });
    }
  }
  try {
    commit();
    report({ state: 'ready' });
    return true;
  } catch (error) {
    if (!isStorageFault(error)) throw error;
    report({ state: 'degraded', problem: storeTexts[gw.language].unwritable(messageOf(error)) });
    return false;
  }
}

/** Runs `work` in a transaction of its own after the current one, so that its failure cannot undo the current one. */
export function commitNext(gw: Gateway, label: string, work: () => void) {
  afterCommit(gw, () => tryToCommit(gw, label, work));
}
