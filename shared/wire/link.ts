// A peer's connection to the gateway. Requests are sent one at a time, so they arrive in order even across restarts.
import { Dealer } from 'zeromq';
import type { Home } from '../base/home.ts';
import { newId } from '../base/ids.ts';
import { masterKey } from '../secrets/secrets.ts';
import type { Capabilities } from './channel.ts';
import { createCodec } from './codec.ts';
import type { Role } from './define.ts';
import { Down, MAX_FRAME_BYTES, PROTOCOL, type Up } from './frames.ts';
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

const RESEND_MS = 1000;

interface LinkOptions<R extends Role> {
  home: Home;
  log: { error(message: string, fields: Record<string, unknown>): void };
  peer: string;
  capabilities?: Capabilities;
  /** Called once for each attempt at an order. Its result is sent to the gateway in a `settled` fact. */
  onOrder?(order: Order<R>, id: string): Promise<ResultOf> | ResultOf;
  onSignal?(signal: Signal<'down', R>): void;
  /** Called when the gateway accepts this peer's hello, and so again after each restart of the gateway. */
  onWelcome?(): void;
  onDisconnect?(): void;
}

export type ReplyOrRefusal<Type extends Request['type']> = (ReplyOf<Type> & { refused?: never }) | Refusal;

export interface Link<R extends Role> {
  /**
   * Sends a request, and resolves once the gateway has committed it, however long that takes. A repeated `id` has no
   * effect.
   */
  say<Sent extends Request<R>>(request: Sent, id?: string): Promise<ReplyOrRefusal<Sent['type']>>;
  /** Sends a signal, or drops it if the gateway is not connected. */
  signal(signal: Signal<'up', R>): void;
  /** Whether the gateway is connected and still owes a reply. Orders that a request causes arrive before its reply. */
  isAwaitingReply(): boolean;
  /** Resolves when the gateway disconnects, or at once if it is not connected. */
  gone(): Promise<void>;
  close(): void;
}

function parseReply(request: Request, reply: unknown) {
  const parsed = Refusal.safeParse(reply).data ?? definitionOf(REQUESTS, request)?.result.safeParse(reply).data;
  return parsed ?? { refused: true };
}

export function openLink<R extends Role>(options: LinkOptions<R>): Link<R> {
  const { home, log, peer, capabilities } = options;
  const key = masterKey(home);
  const [up, down] = [createCodec(key, peer, 'up'), createCodec(key, peer, 'down')];
  const boot = newId();
  const socket = new Dealer({
    routingId: peer,
    linger: 0,
    sendTimeout: 0,
    reconnectInterval: 10,
    reconnectMaxInterval: 100,
  });
  const unanswered: { id: string; parts: Buffer[]; resolve(reply: unknown): void }[] = [];
  /** The attempts at orders that are in progress, or whose result the gateway has not yet acknowledged. */
  const working = new Set<string>();
  let welcomed = false;
  let resend: NodeJS.Timeout | undefined;

  /** The send timeout is zero, so a send never blocks. A failure is ignored, since the next resend covers it. */
  function write(parts: Buffer[]) {
    if (!socket.closed) socket.send(parts).catch(() => {});
  }
  const send = (frame: Up) => write(up.encode(frame));
  const sendHello = () => send({ type: 'hello', protocol: PROTOCOL, boot, capabilities });

  function sendOldest() {
    clearTimeout(resend);
    const [oldest] = unanswered;
    if (!oldest || !welcomed) return;
    write(oldest.parts);
    resend = setTimeout(sendOldest, RESEND_MS);
  }

  async function say(request: Request, id = newId()) {
    const parts = up.encode({ type: 'request', id, request } satisfies Up);
    if (parts[1].length > MAX_FRAME_BYTES) throw new RangeError(`a ${request.type} is too large for the wire`);
    const reply = await new Promise((resolve) => {
      unanswered.push({ id, parts, resolve });
      if (unanswered.length === 1) sendOldest();
    });
    return parseReply(request, reply);
  }

  async function carryOut({ id, attempt, order }: Of<Down, 'order'>) {
    const key = `${id} ${attempt}`;
    if (working.has(key) || !options.onOrder) return;
    const settle = (result: ResultOf) => say({ type: 'settled', order: id, attempt, result });
    working.add(key);
    try {
      // The gateway gives each role only its own orders.
      await settle(await options.onOrder(order as Order<R>, id));
    } catch (error) {
      log.error('order failed', { order: order.type, error });
      await settle({ type: 'failed', text: '' });
    }
    working.delete(key);
  }

  function receive(frame: Down) {
    switch (frame.type) {
      case 'welcome':
        welcomed = true;
        sendOldest();
        options.onWelcome?.();
        break;
      case 'unknown':
        sendHello();
        break;
      case 'reply':
        if (unanswered[0]?.id !== frame.id) break;
        unanswered.shift()?.resolve(frame.reply);
        sendOldest();
        break;
      case 'order':
        void carryOut(frame);
        break;
      case 'signal':
        options.onSignal?.(frame.signal as Signal<'down', R>);
    }
  }

  async function listen() {
    for await (const parts of socket) {
      try {
        receive(Down.parse(down.decode(parts)));
      } catch (error) {
        log.error('frame dropped', { error });
      }
    }
  }

  socket.events.on('connect', sendHello);
  socket.events.on('disconnect', () => {
    welcomed = false;
    options.onDisconnect?.();
  });
  socket.connect(home.socket);
  void listen();

  return {
    say: say as Link<R>['say'],
    signal(signal) {
      if (welcomed) send({ type: 'signal', signal });
    },
    isAwaitingReply: () => welcomed && unanswered.length > 0,
    async gone() {
      if (welcomed) await new Promise((resolve) => socket.events.on('disconnect', resolve));
    },
    close() {
      clearTimeout(resend);
      socket.close();
    },
  };
}
