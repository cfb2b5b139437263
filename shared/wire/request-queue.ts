// Sends requests one at a time and resends each until it has a reply, so they arrive in order even across restarts.
import { newId } from '../base/ids.ts';
import { packFrame } from './codec.ts';
import { MAX_FRAME_BYTES } from './frames.ts';
import { definitionOf, REQUESTS, Refusal } from './messages.ts';

/** A larger fact is not worth sending twice. */
const MAX_EARLY_COPY_BYTES = 32 * 1024;

/**
 * `send` returns false if the gateway is not connected. The queue then rests until `sendOldest` is called.
 *
 * Waiting for its turn costs a fact a round trip. With `sendsEarlyCopies`, a copy also goes at once, which the gateway
 * takes only if it has committed the fact before it. The fact is still sent in its turn, and gets the stored reply.
 */
export function createRequestQueue(
  send: (body: Buffer) => boolean,
  resendIntervalMs: number,
  { sendsEarlyCopies = false } = {},
) {
  const pending: { id: string; body: Buffer; resolve(reply: unknown): void }[] = [];
  let resendTimer: NodeJS.Timeout | undefined;

  function sendOldest() {
    clearTimeout(resendTimer);
    const [oldest] = pending;
    if (oldest && send(oldest.body)) resendTimer = setTimeout(sendOldest, resendIntervalMs);
  }

  /** Resolves to the reply, which is a refusal if it is not what the request's definition says. */
  async function ask(request: unknown, id = newId()) {
    const definition = definitionOf(REQUESTS, request);
    const body = packFrame({ type: 'request', id, request });
    if (body.length > MAX_FRAME_BYTES) throw new RangeError(`a ${definition?.type} is too large for the wire`);
    const reply = await new Promise((resolve) => {
      const previous = pending.at(-1);
      pending.push({ id, body, resolve });
      if (!previous) sendOldest();
      else if (sendsEarlyCopies && definition?.kind === 'fact' && body.length <= MAX_EARLY_COPY_BYTES)
        send(packFrame({ type: 'request', id, request, after: previous.id }));
    });
    const isRefusal = reply instanceof Object && 'refused' in reply;
    return (isRefusal ? Refusal : definition?.result)?.safeParse(reply).data ?? { refused: true };
  }

  return {
    ask,
    sendOldest,
    /** Ignores a reply that is not to the oldest request. */
    receiveReply(id: string, reply: unknown) {
      if (pending[0]?.id !== id) return;
      pending.shift()?.resolve(reply);
      sendOldest();
    },
    isEmpty: () => pending.length === 0,
    stop: () => clearTimeout(resendTimer),
  };
}
