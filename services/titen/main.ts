/**
 * The Titen service: carries out the gateway's memory orders on a Titen memory server. It runs only while
 * `memory.provider` is `titen`. The server is trusted only to select and rank memories. This service opens no database
 * and talks to no chat app. A crash loses nothing: the gateway resends unfinished orders, and tasks run without memory
 * meanwhile.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/base/errors.ts';
import { runService } from '../../shared/runtime/service.ts';
import { MEMORY_SERVER } from '../../shared/wire/frames.ts';
import { type Link, openLink } from '../../shared/wire/link.ts';
import type { Order, OrderOf, ResultOf } from '../../shared/wire/messages.ts';
import { CHANNELS } from '../channels.ts';
import { createClient } from './client.ts';

const FIRST_RETRY_DELAY_MS = 1000;
const MAX_RETRY_DELAY_MS = 300_000;

/** Returns an error's message. `fetch` throws only "fetch failed", so the error's `cause` is used if it has one. */
const failureReason = (error: unknown) => messageOf(error instanceof Error && error.cause ? error.cause : error);

void runService(MEMORY_SERVER, CHANNELS, (service) => {
  const client = createClient(service);
  let consecutiveEraseFailures = 0;

  async function reportFailureAndBackOff(step: string, error: unknown, earlierFailures: number) {
    await gatewayLink.say({ type: 'memory.degraded', step, why: failureReason(error) });
    await sleep(Math.min(FIRST_RETRY_DELAY_MS * 2 ** earlierFailures, MAX_RETRY_DELAY_MS));
  }

  /**
   * Stores an item, and retries until Titen answers. The answer holds the id that is needed to erase the item later.
   */
  async function storeWithRetries(order: OrderOf<'memory.store'>) {
    for (let failures = 0; ; failures++) {
      try {
        return await client.store(order);
      } catch (error) {
        await reportFailureAndBackOff('store', error, failures);
      }
    }
  }

  /**
   * Makes one attempt to erase an item. After a failure it waits before it throws. The gateway then queues the erasure
   * again, so that wait acts as the backoff.
   */
  async function eraseWithBackoff(order: OrderOf<'memory.erase'>) {
    try {
      const result = await client.erase(order);
      consecutiveEraseFailures = 0;
      return result;
    } catch (error) {
      await reportFailureAndBackOff('purge', error, consecutiveEraseFailures++);
      throw error;
    }
  }

  function carryOutOrder(order: Order<'memory'>): Promise<ResultOf<typeof order.type>> {
    switch (order.type) {
      case 'memory.store':
        return storeWithRetries(order);
      case 'memory.erase':
        return eraseWithBackoff(order);
      // Recalls and usage reports are useless if they are late, so they are not retried.
      case 'memory.recall':
        return client.recall(order);
      case 'memory.used':
        return client.reportUse(order);
    }
  }

  const gatewayLink: Link<'memory'> = openLink<'memory'>({
    home: service.home,
    log: service.log,
    peer: service.name,
    onOrder: (order) => carryOutOrder(order).catch((error) => ({ type: 'failed', text: failureReason(error) })),
    onWelcome: () => service.report({ state: 'ready' }),
  });
  return gatewayLink.close;
});
