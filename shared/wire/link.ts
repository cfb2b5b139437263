// A peer's requests, orders, signals and blobs.
import type { Capabilities } from './channel.ts';
import { packFrame } from './codec.ts';
import { type ConnectionOptions, openConnection } from './connection.ts';
import type { Role } from './define.ts';
import { type Down, machineOfPeer } from './frames.ts';
import type { Order, OutgoingResult, ReplyOrRefusal, Request, Signal } from './messages.ts';
import { createRequestQueue } from './request-queue.ts';
import { type AskAboutBlob, type Blobs, createBlobs } from './transfer.ts';
import { createUploads } from './uploads.ts';
import type { Of, WithBytes } from './values.ts';

const RESEND_INTERVAL_MS = 1000;
/** A piece can take seconds on a slow link, and every needless copy of it would delay the frames behind it. */
const PIECE_RESEND_INTERVAL_MS = 15_000;

interface LinkOptions<PeerRole extends Role> extends ConnectionOptions {
  capabilities?: Capabilities;
  /** Called once for each attempt at an order. Its result is sent to the gateway in a `settled` fact. */
  onOrder?(order: Order<PeerRole>, id: string): Promise<OutgoingResult> | OutgoingResult;
  onSignal?(signal: Signal<'down', PeerRole>): void;
  /** Called when the gateway accepts this peer's hello, and so again after each restart of the gateway. */
  onWelcome?(): void;
  onDisconnect?(): void;
}

export interface Link<PeerRole extends Role> {
  /**
   * Sends a request, and resolves once the gateway has committed it, however long that takes. Sending the same `id`
   * twice does not apply the request twice.
   *
   * Requests arrive in order, except that one with bytes waits until they are blobs on the gateway. Only requests
   * about the same run, session or permission request wait behind it. `context` names those that it does not name itself.
   */
  say<SentRequest extends WithBytes<Request<PeerRole>>>(
    request: SentRequest,
    id?: string,
    context?: object,
  ): Promise<ReplyOrRefusal<SentRequest['type']>>;
  blobs: Blobs;
  /** Sends a signal, or drops it if the gateway is not connected. */
  signal(signal: Signal<'up', PeerRole>): void;
  /**
   * Whether the gateway is connected and has not yet replied to one of this peer's requests. Any orders that a request
   * causes arrive before its reply.
   */
  isAwaitingReply(): boolean;
  /** Whether an order is in progress, or has a result that the gateway has not yet acknowledged. */
  hasUnsettledOrders(): boolean;
  /** Resolves when the gateway disconnects, or at once if it is not connected. */
  gone(): Promise<void>;
  close(): void;
}

export function openLink<PeerRole extends Role>(options: LinkOptions<PeerRole>): Link<PeerRole> {
  const { log, capabilities } = options;
  const isOnJoinedMachine = machineOfPeer(options.peer) !== undefined;
  const disconnectWaiters: (() => void)[] = [];
  /** Each order attempt that is still in progress, or whose result the gateway has not yet acknowledged. */
  const activeAttempts = new Map<string, string>();
  let isHelloAccepted = false;

  function sendIfWelcome(body: Buffer) {
    if (isHelloAccepted) connection.send(body);
    return isHelloAccepted;
  }

  // Pieces of blobs have a queue of their own, so any other request waits for at most the one piece that is under way.
  const requests = createRequestQueue(sendIfWelcome, RESEND_INTERVAL_MS, { sendsEarlyCopies: isOnJoinedMachine });
  const pieces = createRequestQueue(sendIfWelcome, PIECE_RESEND_INTERVAL_MS);
  const queues = [requests, pieces];
  const blobs = createBlobs(pieces.ask as AskAboutBlob);
  const uploads = createUploads(blobs);
  const sendRequest = (request: object, id?: string, context: object = {}) =>
    uploads.sendWhenReady(request, context, (wireRequest) => requests.ask(wireRequest, id));

  async function carryOutOrder({ id, attempt, order }: Of<Down, 'order'>) {
    const attemptKey = `${id} ${attempt}`;
    if (activeAttempts.has(attemptKey) || !options.onOrder) return;
    const reportResult = (result: OutgoingResult) =>
      sendRequest({ type: 'settled', order: id, attempt, result }, undefined, order);
    activeAttempts.set(attemptKey, id);
    try {
      // The cast is safe, because the gateway sends a peer only the orders for its role.
      await reportResult(await options.onOrder(order as Order<PeerRole>, id));
    } catch (error) {
      log.error('order failed', { order: order.type, error });
      await reportResult({ type: 'failed', text: '' });
    }
    activeAttempts.delete(attemptKey);
  }

  function handleFrame(frame: Down) {
    switch (frame.type) {
      case 'welcome':
        isHelloAccepted = true;
        for (const queue of queues) queue.sendOldest();
        options.onWelcome?.();
        break;
      case 'reply':
        for (const queue of queues) queue.receiveReply(frame.id, frame.reply);
        break;
      case 'order':
        void carryOutOrder(frame);
        break;
      case 'signal':
        options.onSignal?.(frame.signal as Signal<'down', PeerRole>);
    }
  }

  const connection = openConnection(options, {
    describeSelf: () => ({ capabilities, orders: [...activeAttempts.values()] }),
    onFrame: handleFrame,
    onLost() {
      isHelloAccepted = false;
      options.onDisconnect?.();
      for (const resolve of disconnectWaiters.splice(0)) resolve();
    },
  });

  return {
    say: sendRequest as Link<PeerRole>['say'],
    blobs,
    signal(signal) {
      sendIfWelcome(packFrame({ type: 'signal', signal }));
    },
    isAwaitingReply: () => isHelloAccepted && (!requests.isEmpty() || uploads.isBusy()),
    hasUnsettledOrders: () => activeAttempts.size > 0,
    async gone() {
      if (isHelloAccepted) await new Promise<void>((resolve) => disconnectWaiters.push(resolve));
    },
    close() {
      isHelloAccepted = false;
      for (const queue of queues) queue.stop();
      connection.close();
    },
  };
}
