// The unsigned messages that open a connection. They are JSON in one part, and keep their form in every version of the
// protocol, so that two versions can tell which of them is older.
import * as z from 'zod/v4';
import { Id, tagged } from './values.ts';

const MAX_HANDSHAKE_BYTES = 1024;

/** `peer` names the enrolment whose key the sender claims to hold. `boot` is a random id, new for each process. */
export const Knock = tagged('knock', {
  protocol: z.number(),
  peer: z.string().regex(/^[a-z][a-z0-9-]{0,63}$/),
  boot: Id,
  nonce: Id,
});
export type Knock = z.infer<typeof Knock>;

const RefusalReason = z.enum(['not-enrolled', 'gateway-older', 'gateway-newer']);
export type RefusalReason = z.infer<typeof RefusalReason>;

export const KnockAnswer = z.discriminatedUnion('type', [
  /** `knock` repeats the peer's nonce. The connection's keys are derived from both nonces. */
  tagged('challenge', { knock: Id, nonce: Id }),
  tagged('refused', { why: RefusalReason }),
  /** The gateway has no keys for this connection, so the peer must knock again. */
  tagged('reset', {}),
]);
export type KnockAnswer = z.infer<typeof KnockAnswer>;

export function parseHandshake<Message>(schema: z.ZodType<Message>, part: Buffer | undefined) {
  try {
    return schema.parse(JSON.parse(String(part?.subarray(0, MAX_HANDSHAKE_BYTES))));
  } catch {
    throw new Error('bad handshake');
  }
}
