// Holds a request back until the blobs that it carries as bytes are whole on the gateway. Later requests about the same
// run, session or permission request wait behind it, and all others pass.
import * as z from 'zod/v4';
import type { Blobs } from './transfer.ts';

/** The fields that say what a message is about. */
const Subjects = z.object({ run: z.unknown(), session: z.unknown(), id: z.unknown() }).partial();

const subjectsOf = (message: object) => Object.values(Subjects.parse(message)).filter(Boolean);

const hasBytes = (value: unknown): boolean =>
  value instanceof Uint8Array || (value instanceof Object && Object.values(value).some(hasBytes));

interface HeldRequest {
  subjects: unknown[];
  /** Settles once the request has been passed on, or has failed. */
  released: Promise<unknown>;
}

export function createUploads(blobs: Blobs) {
  const heldRequests = new Set<HeldRequest>();

  /** Copies a value, with a new blob's id in the place of each byte array. */
  async function withBlobIds(value: unknown): Promise<unknown> {
    if (!hasBytes(value)) return value;
    // The first attempt fails if somebody deletes the spool meanwhile.
    if (value instanceof Uint8Array) return blobs.write([value]).catch(() => blobs.write([value]));
    const entries: [string, unknown][] = [];
    for (const [key, field] of Object.entries(value as object)) entries.push([key, await withBlobIds(field)]);
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  }

  /**
   * Calls `send` with the request as it goes on the wire: at once if it has nothing to wait for. The request is also
   * about whatever `context` is about.
   */
  async function sendWhenReady<Reply>(request: object, context: object, send: (request: unknown) => Promise<Reply>) {
    if (!heldRequests.size && !hasBytes(request)) return send(request);
    const subjects = [request, context].flatMap(subjectsOf);
    const earlier = [...heldRequests].filter((held) => held.subjects.some((subject) => subjects.includes(subject)));
    if (!earlier.length && !hasBytes(request)) return send(request);

    const ready = Promise.all([withBlobIds(request), Promise.allSettled(earlier.map(({ released }) => released))]);
    // The reply is wrapped, so that the next request follows without waiting for it.
    const released = ready.then(([wireRequest]) => ({ reply: send(wireRequest) }));
    const held = { subjects, released };
    heldRequests.add(held);
    return (await released.finally(() => heldRequests.delete(held))).reply;
  }

  return { sendWhenReady, isBusy: () => heldRequests.size > 0 };
}
