// A peer's end of the wire. Facts go one at a time, so they reach the gateway in order whatever restarts.
import { Dealer } from 'zeromq';
import type { Home } from '../home.ts';
import { newId } from '../ids.ts';
import type { Log } from '../log.ts';
import { masterKey } from '../secrets.ts';
import type { Capabilities, ChannelPreview, MenuEntry } from './channel.ts';
import { createCodec } from './codec.ts';
import {
  Down,
  type Fact,
  MAX_FRAME_BYTES,
  type Order,
  PROTOCOL,
  type Reply,
  type Result,
  type Role,
  type Up,
} from './frames.ts';
import type { Progress } from './runner.ts';

const RESEND_MS = 1000;

interface LinkOptions {
  home: Home;
  log: Log;
  peer: string;
  capabilities?: Capabilities;
  /** Called once for each order that this process is given. The result settles it. */
  onOrder?(order: Order, id: string): Promise<Result> | Result;
  onPreview?(preview: ChannelPreview): void;
  /** Called again after each restart of the gateway. */
  onWelcome?(menu: MenuEntry[]): void;
  onNudge?(): void;
  onDisconnect?(): void;
}

export interface Link<R extends Role> {
  /** Resolves once the gateway has committed the fact, however long that takes. A repeat of an `id` changes nothing. */
  say(fact: Fact<R>, id?: string): Promise<Reply>;
  /** Dropped while the gateway is away. */
  preview(progress: Progress): void;
  /** Whether the gateway is there and has yet to acknowledge a fact. Any order that the fact causes comes first. */
  isOwed(): boolean;
  /** Resolves when the gateway goes away, or at once if it is not there. */
  gone(): Promise<unknown>;
  close(): void;
}

export function openLink<R extends Role>(options: LinkOptions): Link<R> {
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
  const unacknowledged: { id: string; parts: Buffer[]; resolve(reply: Reply): void }[] = [];
  const working = new Set<string>();
  let welcomed = false;
  let resend: NodeJS.Timeout | undefined;

  // With no send timeout a send never stays pending. One that fails is made good by the next resend.
  const write = (parts: Buffer[]) => void (socket.closed || socket.send(parts).catch(() => {}));
  const send = (frame: Up) => write(up.encode(frame));
  const greet = () => send({ type: 'hello', protocol: PROTOCOL, boot, capabilities });

  function sendOldest() {
    clearTimeout(resend);
    const [oldest] = unacknowledged;
    if (!oldest || !welcomed) return;
    write(oldest.parts);
    resend = setTimeout(sendOldest, RESEND_MS);
  }

  function say(fact: Fact, id = newId()) {
    return new Promise<Reply>((resolve, reject) => {
      const parts = up.encode({ type: 'fact', id, fact } satisfies Up);
      if (parts[1].length > MAX_FRAME_BYTES) return reject(new RangeError(`a ${fact.type} is too large for the wire`));
      if (unacknowledged.push({ id, parts, resolve }) === 1) sendOldest();
    });
  }

  async function carryOut(id: string, order: Order) {
    if (working.has(id) || !options.onOrder) return;
    working.add(id);
    try {
      const result = await options.onOrder(order, id);
      // These bring the order back, perhaps ahead of the acknowledgement, and that is no repeat.
      if (result.type === 'thread.gone' || result.type === 'held') {
        working.delete(id);
        return void say({ type: 'settled', order: id, result });
      }
      await say({ type: 'settled', order: id, result });
    } catch (error) {
      log.error('order failed', { order: order.type, error });
      await say({ type: 'settled', order: id, result: { type: 'failed', text: '' } });
    }
    working.delete(id);
  }

  function receive(frame: Down) {
    switch (frame.type) {
      case 'welcome':
        welcomed = true;
        sendOldest();
        return options.onWelcome?.(frame.menu);
      case 'unknown':
        return greet();
      case 'nudge':
        return options.onNudge?.();
      case 'ack':
        if (unacknowledged[0]?.id !== frame.id) return;
        unacknowledged.shift()?.resolve(frame.reply);
        return sendOldest();
      case 'order':
        return void carryOut(frame.id, frame.order);
      default:
        return options.onPreview?.(frame);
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

  socket.events.on('connect', greet);
  socket.events.on('disconnect', () => {
    welcomed = false;
    options.onDisconnect?.();
  });
  socket.connect(home.socket);
  void listen();

  return {
    say,
    preview: (progress) => void (welcomed && send(progress)),
    isOwed: () => welcomed && unacknowledged.length > 0,
    gone: async () => welcomed && new Promise((resolve) => socket.events.on('disconnect', resolve)),
    close() {
      clearTimeout(resend);
      socket.close();
    },
  };
}
