// A peer's requests, orders and signals. Requests are sent one at a time, so they arrive in order even across restarts.
import { newId } from '../base/ids.ts';
import type { Capabilities } from './channel.ts';
import { packFrame } from './codec.ts';
import { type ConnectionOptions, openConnection } from './connection.ts';
import type { Role } from './define.ts';
import { type Down, MAX_FRAME_BYTES } from './frames.ts';
import {
  definitionOf,
  type Order,
  REQUESTS,
  Refusal,
  type ReplyOf,
  type Request,
  type ResultOf,
  type Signal,
} from './messages.ts';
import type { Of } from './values.ts';

const RESEND_INTERVAL_MS = 1000;

interface LinkOptions<PeerRole extends Role> extends ConnectionOptions {
  capabilities?: Capabilities;
  /** Called once for each attempt at an order. Its result is sent to the gateway in a `settled` fact. */
  onOrder?(order: Order<PeerRole>, id: string): Promise<ResultOf> | ResultOf;
  onSignal?(signal: Signal<'down', PeerRole>): void;
  /** Called when the gateway accepts this peer's hello, and so again after each restart of the gateway. */
  onWelcome?(): void;
  onDisconnect?(): void;
}

export type ReplyOrRefusal<Type extends Request['type']> = (ReplyOf<Type> & { refused?: never }) | Refusal;

export interface Link<PeerRole extends Role> {
  /**
   * Sends a request, and resolves once the gateway has committed it, however long that takes. Sending the same `id`
   * twice does not apply the request twice.
   */
  say<SentRequest extends Request<PeerRole>>(
    request: SentRequest,
    id?: string,
  ): Promise<ReplyOrRefusal<SentRequest['type']>>;
  /** Sends a signal, or drops it if the gateway is not connected. */
  signal(signal: Signal<'up', PeerRole>): void;
  /**
   * Whether the gateway is connected and has not yet replied to one of this peer's requests. Any orders that a request
   * causes arrive before its reply.
   */
  isAwaitingReply(): boolean;
  /** Resolves when the gateway disconnects, or at once if it is not connected. */
  gone(): Promise<void>;
  close(): void;
}

function parseReply(request: Request, reply: unknown) {
  const isRefusal = reply instanceof Object && 'refused' in reply;
  const schema = isRefusal ? Refusal : definitionOf(REQUESTS, request)?.result;
  return schema?.safeParse(reply).data ?? { refused: true };
}

export function openLink<PeerRole extends Role>(options: LinkOptions<PeerRole>): Link<PeerRole> {
  const { log, capabilities } = options;
  const pendingRequests: { id: string; body: Buffer; resolve(reply: unknown): void }[] = [];
  const disconnectWaiters: (() => void)[] = [];
  /** Each order attempt that is still in progress, or whose result the gateway has not yet acknowledged. */
  const activeAttempts = new Map<string, string>();
  let isHelloAccepted = false;
  let resendTimer: NodeJS.Timeout | undefined;

  function sendOldestRequest() {
    clearTimeout(resendTimer);
    const [oldestRequest] = pendingRequests;
    if (!oldestRequest || !isHelloAccepted) return;
    connection.send(oldestRequest.body);
    resendTimer = setTimeout(sendOldestRequest, RESEND_INTERVAL_MS);
  }

  async function sendRequest(request: Request, id = newId()) {
    const body = packFrame({ type: 'request', id, request });
    if (body.length > MAX_FRAME_BYTES) throw new RangeError(`a ${request.type} is too large for the wire`);
    const reply = await new Promise((resolve) => {
      pendingRequests.push({ id, body, resolve });
      if (pendingRequests.length === 1) sendOldestRequest();
    });
    return parseReply(request, reply);
  }

  async function carryOutOrder({ id, attempt, order }: Of<Down, 'order'>) {
    const attemptKey = `${id} ${attempt}`;
    if (activeAttempts.has(attemptKey) || !options.onOrder) return;
    const reportResult = (result: ResultOf) => sendRequest({ type: 'settled', order: id, attempt, result });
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
        sendOldestRequest();
        options.onWelcome?.();
        break;
      case 'reply':
        if (pendingRequests[0]?.id !== frame.id) break;
        pendingRequests.shift()?.resolve(frame.reply);
        sendOldestRequest();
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
    signal(signal) {
      if (isHelloAccepted) connection.send(packFrame({ type: 'signal', signal }));
    },
    isAwaitingReply: () => isHelloAccepted && pendingRequests.length > 0,
    async gone() {
      if (isHelloAccepted) await new Promise<void>((resolve) => disconnectWaiters.push(resolve));
    },
    close() {
      clearTimeout(resendTimer);
      connection.close();
    },
  };
}
