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

/** A peer's name gives its role, and its key is derived from that name. */
export function roleOf(peer: string): Role | undefined {
  if (peer === RUNNER) return 'runner';
  if (peer === MEMORY_SERVER) return 'memory';
  return (['channel', 'control', 'mcp'] as const).find((role) => peer.startsWith(`${role}-`));
}

/** From a peer to the gateway. */
export const Up = z.discriminatedUnion('type', [
  /** A peer sends this each time it connects. `boot` is a random id that is new for each process. */
  tagged('hello', { protocol: z.number(), boot: Id, capabilities: Capabilities.optional() }),
  /** The gateway checks `request` against its definition, and replies even if that fails. */
  tagged('request', { id: Id, request: z.unknown() }),
  tagged('signal', { signal: AnySignal }),
]);
export type Up = z.infer<typeof Up>;

/** From the gateway to a peer. */
export const Down = z.discriminatedUnion('type', [
  tagged('welcome', {}),
  /** The gateway has had no `hello` from this peer. */
  tagged('unknown', {}),
  tagged('reply', { id: Id, reply: z.unknown() }),
  /** A resent order has the same `attempt`. A higher `attempt` means that the order must be carried out again. */
  tagged('order', { id: Id, attempt: z.int(), order: AnyOrder }),
  tagged('signal', { signal: AnySignal }),
]);
export type Down = z.infer<typeof Down>;
