import { messageOf } from '../../shared/errors.ts';
import { storeTexts } from '../../shared/texts/store.ts';
import { audit } from './audit/audit.ts';
import type { Gateway } from './gateway.ts';
import { isStorageFault } from './store/open.ts';

/**
 * Commits `work`. If the work itself is at fault, it commits `giveUp` instead, so that one bad fact
 * blocks no other. If the disk is, it returns undefined, and the caller must try again later.
 */
export function attempt<Value>(gw: Gateway, what: string, work: () => Value, giveUp?: () => Value) {
  function commit() {
    try {
      return gw.transact(work);
    } catch (error) {
      if (isStorageFault(error)) throw error;
      gw.log.error('handler failed', { what, error });
      return gw.transact(() => {
        audit(gw, 'error', {}, { what, error: messageOf(error) });
        return giveUp?.();
      });
    }
  }

  try {
    const value = commit();
    gw.report({ state: 'ready' });
    return value;
  } catch (error) {
    if (!isStorageFault(error)) throw error;
    gw.report({ state: 'degraded', problem: storeTexts[gw.language].unwritable(messageOf(error)) });
  }
}
