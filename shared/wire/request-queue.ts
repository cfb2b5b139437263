// Sends requests one at a time and resends each until it has a reply, so they arrive in order even across restarts.
import { newId } from '../base/ids.ts';
import { packFrame } from './codec.ts';
import { MAX_FRAME_BYTES } from './frames.ts';
import { definitionOf, REQUESTS, Refusal } from './messages.ts';

/** `send` returns false if the gateway is not connected. The queue then rests until `sendOldest` is called. */
export function createRequestQueue(send: (body: Buffer) => boolean, resendIntervalMs: number) {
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
      pending.push({ id, body, resolve });
      if (pending.length === 1) sendOldest();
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
