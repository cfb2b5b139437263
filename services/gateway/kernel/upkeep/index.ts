// Housekeeping: checks approval.key at start, keeps the next timer's wake-up scheduled, and prunes old rows.

import { damagedKeyError, GENERATED_KEY_CHARS } from '../../../../shared/secrets/secrets.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway, Module } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { keyFor } from '../store/keys.ts';
import { readSetting, voidPendingWork, writeSetting } from '../store/store.ts';
import { HOUR, MINUTE } from '../time.ts';
import { cancelWakeUp, scheduleNextWakeUp, setTimer } from '../timers/timers.ts';

declare module '../context.ts' {
  interface Module {
    /**
     * Deletes the module's old, finished rows. Called every six hours, on the modules in reverse order (features
     * first).
     */
    onPrune?(gw: Gateway): void;
    /**
     * approval.key was replaced, so earlier sealed values cannot be opened. Pending work has already been cancelled.
     */
    onKeyChanged?(gw: Gateway): void;
  }
}

function checkForKeyChange(gw: Gateway) {
  const keyFingerprint = keyFor(gw, 'fingerprint').toString('hex');
  const storedFingerprint = readSetting(gw, 'key');
  if (storedFingerprint === keyFingerprint) return;
  // A key that is too short is probably the old key, truncated. Refuse it: accepting a new key cancels all pending
  // work, and that cannot be undone.
  if (gw[INTERNALS].masterKey.length < GENERATED_KEY_CHARS) throw damagedKeyError(gw.home);
  writeSetting(gw, 'key', keyFingerprint);
  if (!storedFingerprint) return;
  voidPendingWork(gw);
  for (const module of gw.modules) module.onKeyChanged?.(gw);
  audit(gw, 'key.changed', {});
}

const schedulePrune = (gw: Gateway) => setTimer(gw, 'prune', '', Date.now() + 6 * HOUR);

export const upkeep: Module = {
  onStart(gw) {
    checkForKeyChange(gw);
    audit(gw, 'gateway.started', {});
    setTimer(gw, 'prune', '', Date.now() + MINUTE);
  },
  onCommit: scheduleNextWakeUp,
  onStop: cancelWakeUp,
  timers: {
    prune(gw) {
      for (const module of gw.modules.toReversed()) module.onPrune?.(gw);
      schedulePrune(gw);
    },
  },
  onTimerFailed(gw, kind) {
    if (kind === 'prune') schedulePrune(gw);
  },
};
