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
const disk = inMemory(() => ({ hasFailed: false }));

/**
 * Delays an effect that cannot be rolled back, such as sending a frame, until the current transaction has committed.
 */
export function afterCommit(gw: Gateway, effect: () => void) {
  currentTransaction(gw).effects.push(effect);
}

export function transact<Value>(gw: Gateway, work: () => Value) {
  const { database, service } = gw[INTERNALS];
  const afterCommitEffects: (() => void)[] = [];
  currentTransaction(gw).effects = afterCommitEffects;
  let workResult: Value;
  try {
    workResult = database.transaction(work)();
  } catch (error) {
    const corruptionError = corruptionErrorFor(service, error);
    if (corruptionError) service.fail(corruptionError);
    throw error;
  }
  for (const effect of afterCommitEffects) effect();
  for (const module of gw.modules) module.onCommit?.(gw);
  return workResult;
}

/**
 * Runs `work` in a transaction. If `work` throws, it is rolled back, and a second transaction audits the error and runs
 * `recover`. Returns false only if the disk failed, in which case the caller must try again later.
 */
export function tryToCommit(gw: Gateway, label: string, work: () => void, recover?: () => void) {
  const { report: reportHealth } = gw[INTERNALS].service;
  function commitWorkOrRecovery() {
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
    commitWorkOrRecovery();
    // Only the end of a disk fault is reported here. A commit during the start must not say that the gateway is ready.
    if (disk(gw).hasFailed) reportHealth({ state: 'ready' });
    disk(gw).hasFailed = false;
    return true;
  } catch (error) {
    if (!isStorageFault(error)) throw error;
    disk(gw).hasFailed = true;
    reportHealth({ state: 'degraded', problem: storeTexts[gw.language].unwritable(messageOf(error)) });
    return false;
  }
}

/** Runs `work` in a transaction of its own after the current one, so that its failure cannot undo the current one. */
export function transactAfterCommit(gw: Gateway, label: string, work: () => void) {
  afterCommit(gw, () => tryToCommit(gw, label, work));
}
