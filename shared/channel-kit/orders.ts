// Turns each of the gateway's orders into calls on the channel, and returns the order's result.
import { type Address, addressedUserOf } from '../wire/channel.ts';
import type { Order, ResultOf } from '../wire/messages.ts';
import { ChannelError, tolerate } from './failure.ts';
import { download } from './files.ts';
import { idempotencyKeyOf, type Kit } from './kit.ts';
import { setAndEvictOldest } from './recent.ts';
import type { Retrier } from './retrier.ts';
import { edit, send } from './send.ts';

const DONE_RESULT = { type: 'done' } as const;

export function createOrderHandler(kit: Kit) {
  const { channel, retrier, log, texts } = kit;
  const { threads } = channel;
  const unsupportedResult = { type: 'failed', text: texts.unsupported } as const;
  const pendingRenames = new Map<string, { cancelController: AbortController; settled: Promise<unknown> }>();

  /** Each order that is being carried out, and the person whose direct chat it writes to. */
  const userByOrder = new Map<AbortController, string | undefined>();

  /**
   * Renames a thread. Renames of the same thread run one at a time, and a new rename cancels any that is still waiting.
   */
  async function rename(to: Address, name: string) {
    const threadKey = `${to.chat.id}/${to.thread}`;
    const previousRename = pendingRenames.get(threadKey);
    previousRename?.cancelController.abort();
    const cancelController = new AbortController();
    const renamePromise = (async () => {
      await previousRename?.settled;
      await retrier.retry(async () => threads?.rename(to, name), cancelController.signal);
    })();
    pendingRenames.set(threadKey, { cancelController, settled: renamePromise.catch(() => {}) });
    try {
      await renamePromise;
    } catch (error) {
      if (!cancelController.signal.aborted) throw error;
    } finally {
      if (!cancelController.signal.aborted) pendingRenames.delete(threadKey);
    }
  }

  async function carryOutOrder(order: Order, orderId: string, signal: AbortSignal): Promise<ResultOf> {
    const deliver: Retrier['deliver'] = (delivery, ...rest) => retrier.deliver({ ...delivery, signal }, ...rest);
    const kitOfOrder = { ...kit, retrier: { ...retrier, deliver } };
    switch (order.type) {
      case 'send': {
        const messageIdPromise: Promise<string | undefined> = send(kitOfOrder, order, orderId, (partId) =>
          setAndEvictOldest(kit.messageIdByPartId, partId, messageIdPromise),
        );
        const messageId = await messageIdPromise;
        return messageId ? { type: 'sent', message: messageId } : DONE_RESULT;
      }
      case 'edit':
        return { type: 'sent', message: await edit(kitOfOrder, order, orderId) };
      case 'remove':
        if (!channel.remove) return DONE_RESULT;
        await retrier
          .deliver({ to: order.to, kind: 'notice' }, async () => channel.remove?.(order.to, order.message))
          .catch(tolerate('message-gone', 'thread-gone'));
        return DONE_RESULT;
      case 'thread.open': {
        if (!threads) return unsupportedResult;
        const open = () => threads.open(order.to, order.name, order.from, idempotencyKeyOf(orderId));
        return { type: 'thread', thread: await retrier.retry(open) };
      }
      case 'thread.rename':
        await rename(order.to, order.name);
        return DONE_RESULT;
      case 'thread.close':
        await retrier.retry(async () => threads?.close(order.to));
        return DONE_RESULT;
      case 'thread.delete':
        await retrier.retry(async () => threads?.delete?.(order.to)).catch(tolerate('thread-gone'));
        return DONE_RESULT;
      case 'fetch':
        return {
          type: 'files',
          files: await Promise.all(order.attachments.map((attachment) => download(kit, attachment))),
        };
      case 'inspect':
        return { type: 'text', text: (await retrier.retry(async () => channel.inspect?.(order.to))) ?? '' };
      default:
        return unsupportedResult;
    }
  }

  function resultOfFailure(order: Order, error: unknown): ResultOf {
    if (!(error instanceof ChannelError)) throw error;
    const { failure, message } = error;
    log.warn(failure.kind, { order: order.type, error: message });
    if (failure.kind === 'thread-gone') return { type: 'thread.gone' };
    if (failure.kind === 'held') return { type: 'held' };
    return { type: 'failed', text: (failure.kind === 'refused' && failure.text) || texts.refused(message) };
  }

  return {
    carryOut(order: Order, orderId: string) {
      const controller = new AbortController();
      if (order.type === 'send' || order.type === 'edit') userByOrder.set(controller, addressedUserOf(order.to.chat));
      return carryOutOrder(order, orderId, controller.signal)
        .catch((error) => resultOfFailure(order, error))
        .finally(() => userByOrder.delete(controller));
    },
    /** Gives this person's unfinished messages back to the gateway, with no further try and no further part. */
    giveBack(user: string) {
      for (const [controller, addressee] of userByOrder)
        if (addressee === user) controller.abort(new ChannelError({ kind: 'held' }, 'the safety number has changed'));
    },
  };
}
