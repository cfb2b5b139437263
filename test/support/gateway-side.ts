// The gateway's end of the real wire, for tests of one service by itself.
import { CHANNELS } from '../../services/channels.ts';
import { parseResult } from '../../services/gateway/kernel/outbox/settle.ts';
import { bindSocket } from '../../services/gateway/kernel/peers/socket.ts';
import { newId } from '../../shared/base/ids.ts';
import { definitionOf, REQUESTS } from '../../shared/wire/messages.ts';

/** Welcomes the peer and takes every request. `wait` is an `until` that explains a failure. */
export async function playGateway(home, peer, wait) {
  const socket = await bindSocket({ home, channels: CHANNELS });
  const send = (frame) => socket.send(peer, frame);
  const seen = new Set();
  const facts = [];
  const signals = [];

  async function listen() {
    for await (const { frame, dropped } of socket.arrivals()) {
      if (dropped) throw new Error(`The gateway would drop a frame: ${dropped}`);
      if (frame.type === 'ping') await send({ type: 'pong' });
      if (frame.type === 'hello') await send({ type: 'welcome' });
      if (frame.type === 'signal') signals.push(frame.signal);
      if (frame.type !== 'request') continue;
      if (!seen.has(frame.id)) facts.push(definitionOf(REQUESTS, frame.request).schema.parse(frame.request));
      seen.add(frame.id);
      await send({ type: 'reply', id: frame.id, reply: {} });
    }
  }
  void listen();

  return {
    facts,
    signals,
    /** Resolves with the result that settles it, which must be one that the order can have. */
    async order(order) {
      const id = newId();
      await send({ type: 'order', id, attempt: 1, order });
      const { result } = await wait(`the end of ${order.type}`, () =>
        facts.find((fact) => fact.order === id && fact.result),
      );
      return parseResult(order, result);
    },
    close: () => socket.close(),
  };
}
