/**
 * Titen: carries out the gateway's memory orders on a Titen server. It runs only while `memory.provider` is `titen`.
 * Trusts the server only to pick and rank. Opens no database and talks to no chat app.
 * A crash loses nothing: the gateway repeats what was not settled, and tasks run without memory meanwhile.
 */

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/base/errors.ts';
import { runService } from '../../shared/runtime/service.ts';
import { MEMORY_SERVER } from '../../shared/wire/frames.ts';
import { type Link, openLink } from '../../shared/wire/link.ts';
import type { Order, OrderOf, ResultOf } from '../../shared/wire/messages.ts';
import { CHANNELS } from '../channels.ts';
import { createClient } from './client.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 300_000;

/** `fetch` keeps the network's own reason in `cause`. */
const reasonOf = (error: unknown) => messageOf(error instanceof Error && error.cause ? error.cause : error);

void runService(MEMORY_SERVER, CHANNELS, (service) => {
  const client = createClient(service);
  let failedErasures = 0;

  async function reportAndWait(step: string, error: unknown, earlierFailures: number) {
    await link.say({ type: 'memory.degraded', step, why: reasonOf(error) });
    await sleep(Math.min(FIRST_RETRY_MS * 2 ** earlierFailures, LONGEST_RETRY_MS));
  }

  /**
   * Stores an item, and retries until Titen answers. The answer holds the id that is needed to erase the item later.
   */
  async function store(order: OrderOf<'memory.store'>) {
    for (let failures = 0; ; failures++) {
      try {
        return await client.store(order);
      } catch (error) {
        await reportAndWait('store', error, failures);
      }
    }
  }

  /**
   * Makes one attempt to erase an item. The gateway queues a failed erasure again, so the wait here is the backoff
   * between attempts.
   */
  async function erase(order: OrderOf<'memory.erase'>) {
    try {
      const result = await client.erase(order);
      failedErasures = 0;
      return result;
    } catch (error) {
      await reportAndWait('purge', error, failedErasures++);
      throw error;
    }
  }

  function carryOut(order: Order<'memory'>): Promise<ResultOf<typeof order.type>> {
    switch (order.type) {
      case 'memory.store':
        return store(order);
      case 'memory.erase':
        return erase(order);
      // Recalls and usage reports are useless if they are late, so they are not retried.
      case 'memory.recall':
        return client.recall(order);
      case 'memory.used':
        return client.reportUse(order);
    }
  }

  const link: Link<'memory'> = openLink<'memory'>({
    home: service.home,
    log: service.log,
    peer: service.name,
    onOrder: (order) => carryOut(order).catch((error) => ({ type: 'failed', text: reasonOf(error) })),
    onWelcome: () => service.report({ state: 'ready' }),
  });
  return link.close;
});
