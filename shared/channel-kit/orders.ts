// Turns each of the gateway's orders into calls on the channel, and returns the order's result.
import type { Address } from '../wire/channel.ts';
import type { Order, ResultOf } from '../wire/messages.ts';
import { ChannelError, tolerate } from './failure.ts';
import { download } from './files.ts';
import type { Kit } from './kit.ts';
import { remember } from './recent.ts';
import { edit, send } from './send.ts';

const DONE_RESULT = { type: 'done' } as const;

export function createOrderHandler(kit: Kit) {
  const { channel, retrier, log, texts } = kit;
  const { threads } = channel;
  const unsupportedResult = { type: 'failed', text: texts.unsupported } as const;
  const pendingRenames = new Map<string, { superseded: AbortController; settled: Promise<unknown> }>();

  /** Renames each thread one call at a time. A newer name cancels an older one that is still waiting. */
  async function rename(to: Address, name: string) {
    const key = `${to.chat.id}/${to.thread}`;
    const previousRename = pendingRenames.get(key);
    previousRename?.superseded.abort();
    const cancellation = new AbortController();
    const renaming = (async () => {
      await previousRename?.settled;
      await retrier.retry(async () => threads?.rename(to, name), cancellation.signal);
    })();
    pendingRenames.set(key, { superseded: cancellation, settled: renaming.catch(() => {}) });
    try {
      await renaming;
    } catch (error) {
      if (!cancellation.signal.aborted) throw error;
    } finally {
      if (!cancellation.signal.aborted) pendingRenames.delete(key);
    }
  }

  async function carryOut(order: Order, id: string): Promise<ResultOf> {
    switch (order.type) {
      case 'send': {
        const sending: Promise<string | undefined> = send(kit, order, id, (part) =>
          remember(kit.messageOfPart, part, sending),
        );
        const message = await sending;
        return message ? { type: 'sent', message } : DONE_RESULT;
      }
      case 'edit':
        return { type: 'sent', message: await edit(kit, order, id) };
      case 'remove':
        if (!channel.remove) return DONE_RESULT;
        await retrier
          .deliver({ to: order.to, kind: 'notice' }, async () => channel.remove?.(order.to, order.message))
          .catch(tolerate('message-gone', 'thread-gone'));
        return DONE_RESULT;
      case 'thread.open':
        if (!threads) return unsupportedResult;
        return { type: 'thread', thread: await retrier.retry(() => threads.open(order.to, order.name, order.from)) };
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

  return (order: Order, id: string) =>
    carryOut(order, id).catch((error): ResultOf => {
      if (!(error instanceof ChannelError)) throw error;
      const { failure, message } = error;
      log.warn(failure.kind, { order: order.type, error: message });
      if (failure.kind === 'thread-gone') return { type: 'thread.gone' };
      if (failure.kind === 'held') return { type: 'held' };
      return { type: 'failed', text: (failure.kind === 'refused' && failure.text) || texts.refused(message) };
    });
}
