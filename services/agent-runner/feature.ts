// What a feature of the runner is, and how an order reaches the feature that handles it.
import type { Service } from '../../shared/runtime/service.ts';
import type { Order, OrderOf, OutgoingResult } from '../../shared/wire/messages.ts';
import type { Blobs } from '../../shared/wire/transfer.ts';
import type { AgentPool } from './agents/pool/pool.ts';
import { describeError } from './base/problem.ts';
import type { KeyedQueue } from './base/queue.ts';
import type { Checkpoints } from './checkpoints/checkpoints.ts';
import type { ChangeRecorder } from './runs/evidence.ts';
import type { Runs } from './runs/runs.ts';
import type { Secrets } from './secrets/secrets.ts';

/** The parts of the runner that features use. */
export interface Runner {
  service: Service;
  blobs: Blobs;
  runs: Runs;
  pool: AgentPool;
  secrets: Secrets;
  checkpoints: Checkpoints;
  changes: ChangeRecorder;
  /** Loads the applied config. */
  followConfig(): void;
  /**
   * The queue for work on a workspace's repository, such as a merge or an undo. Its key is the slug, which the
   * workspace's forks share.
   */
  gitJobs: KeyedQueue;
}

type OrderType = Order<'runner'>['type'];

/** Handles one type of order. Returning undefined passes the order on to the next feature. */
type Handler<Type extends OrderType> = (
  order: OrderOf<Type>,
) => OutgoingResult<Type> | Promise<OutgoingResult<Type>> | undefined;
type Handlers = { [Type in OrderType]?: Handler<Type> };

/** Called once, when the runner starts. Returns the feature's order handlers. */
export type Feature = (runner: Runner) => Handlers;

/**
 * Passes an order to the first feature that handles it. Nothing is awaited before the handler is called, so orders take
 * effect in the sequence in which they arrive.
 */
export async function handleOrder(
  service: Service,
  features: Handlers[],
  order: Order<'runner'>,
): Promise<OutgoingResult> {
  try {
    for (const handlers of features) {
      const handler = handlers[order.type] as Handler<OrderType> | undefined;
      const orderResult = handler?.(order);
      if (orderResult) return await orderResult;
    }
    throw new Error(`no feature handles the order ${order.type}`);
  } catch (error) {
    return { type: 'failed', text: describeError(service, error) };
  }
}
