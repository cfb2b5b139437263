// The envelopes in which messages travel, and the names of the peers.
import * as z from 'zod/v4';
import { Capabilities } from './channel.ts';
import type { Role } from './define.ts';
import { AnyOrder, AnySignal } from './messages.ts';
import { Id, tagged } from './values.ts';

export const PROTOCOL = 2;
export const MAX_FRAME_BYTES = 8 * 2 ** 20;

export const RUNNER = 'agent-runner';
export const MEMORY_SERVER = 'titen';

/** Derives a peer's role from its name: `channel-NAME` has the role `channel`. */
export function roleOf(peer: string): Role | undefined {
  if (peer === RUNNER) return 'runner';
  if (peer === MEMORY_SERVER) return 'memory';
  return (['channel', 'control', 'mcp'] as const).find((role) => peer.startsWith(`${role}-`));
}

/** The frames that a peer sends to the gateway. */
export const Up = z.discriminatedUnion('type', [
  /** A peer sends this each time it connects. `boot` is a random id that is new for each process. */
  tagged('hello', { protocol: z.number(), boot: Id, capabilities: Capabilities.optional() }),
  /** `request` is not validated here. The gateway validates it later, so that it can reply even to an invalid one. */
  tagged('request', { id: Id, request: z.unknown() }),
  tagged('signal', { signal: AnySignal }),
]);
export type Up = z.infer<typeof Up>;

/** The frames that the gateway sends to a peer. */
export const Down = z.discriminatedUnion('type', [
  tagged('welcome', {}),
  /** Tells a peer that the gateway has no `hello` from it, so the peer must send one again. */
  tagged('unknown', {}),
  tagged('reply', { id: Id, reply: z.unknown() }),
  /** A resent order has the same `attempt`. A higher `attempt` means that the order must be carried out again. */
  tagged('order', { id: Id, attempt: z.int(), order: AnyOrder }),
  tagged('signal', { signal: AnySignal }),
]);
export type Down = z.infer<typeof Down>;
