// The gateway's end of the real wire, for tests of one service by itself.
import { CHANNELS } from '../../services/channels.ts';
import { parseResult } from '../../services/gateway/kernel/outbox/settle.ts';
import { bindSocket } from '../../services/gateway/kernel/peers/socket.ts';
import { newId } from '../../shared/base/ids.ts';
import { definitionOf, REQUESTS } from '../../shared/wire/messages.ts';
import { answerAboutBlob } from './blobs.ts';

/** Welcomes the peer and takes every request. `wait` is an `until` that explains a failure. */
export async function playGateway(home, peer, wait, replyToFact = (_request) => ({})) {
  const socket = await bindSocket({ home, channels: CHANNELS });
  const send = (frame) => socket.send(peer, frame);
  const seen = new Set();
  const facts = [];
  const signals = [];
  /** While it is full, no piece of a blob is stored. `onPiece` is called before each piece. */
  const disk = { isFull: false, refusedPieces: 0, onPiece: undefined };

  function replyTo({ id, request: unparsedRequest }) {
    const request = definitionOf(REQUESTS, unparsedRequest).schema.parse(unparsedRequest);
    if (request.type === 'blob.write') {
      disk.onPiece?.(request);
      if (disk.isFull && ++disk.refusedPieces) return { stored: false };
    }
    if (request.type.startsWith('blob.')) return answerAboutBlob(home, request);
    if (!seen.has(id)) facts.push(request);
    seen.add(id);
    return replyToFact(request);
  }

  async function listen() {
    for await (const { frame, dropped } of socket.arrivals()) {
      if (dropped) throw new Error(`The gateway would drop a frame: ${dropped}`);
      if (frame.type === 'ping') await send({ type: 'pong' });
      if (frame.type === 'hello') await send({ type: 'welcome' });
      if (frame.type === 'signal') signals.push(frame.signal);
      if (frame.type === 'request' && (!frame.after || seen.has(frame.after)))
        await send({ type: 'reply', id: frame.id, reply: replyTo(frame) });
    }
  }
  void listen();

  return {
    facts,
    signals,
    disk,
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
