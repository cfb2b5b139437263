// The gateway's end of the real wire, for tests of one service by itself.
import { Router } from 'zeromq';
import { parseResult } from '../../services/gateway/kernel/outbox/settle.ts';
import { newId } from '../../shared/base/ids.ts';
import { masterKey } from '../../shared/secrets/secrets.ts';
import { createCodec } from '../../shared/wire/codec.ts';
import { Up } from '../../shared/wire/frames.ts';
import { definitionOf, REQUESTS } from '../../shared/wire/messages.ts';

/** Welcomes the peer and takes every request. `wait` is an `until` that explains a failure. */
export async function playGateway(home, peer, wait) {
  const [up, down] = ['up', 'down'].map((direction) => createCodec(masterKey(home), peer, direction));
  const socket = new Router({ handover: true, sendTimeout: 0, linger: 0 });
  // A frame can still be on its way in when the test ends.
  const send = (frame) => socket.closed || socket.send([peer, ...down.encode(frame)]);
  const seen = new Set();
  const facts = [];
  const signals = [];

  async function listen() {
    for await (const [, ...parts] of socket) {
      const frame = Up.parse(up.decode(parts));
      if (frame.type === 'hello') await send({ type: 'welcome' });
      if (frame.type === 'signal') signals.push(frame.signal);
      if (frame.type !== 'request') continue;
      if (!seen.has(frame.id)) facts.push(definitionOf(REQUESTS, frame.request).schema.parse(frame.request));
      seen.add(frame.id);
      await send({ type: 'reply', id: frame.id, reply: {} });
    }
  }
  await socket.bind(home.socket);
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
