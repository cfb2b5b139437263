// The envelopes in which messages travel, and the names of the peers.
import * as z from 'zod/v4';
import { Capabilities } from './channel.ts';
import { AnyOrder, AnySignal } from './messages.ts';
import { Id, tagged } from './values.ts';

export const PROTOCOL = 4;
export const MAX_FRAME_BYTES = 8 * 2 ** 20;

/** The runner on the gateway's own machine. */
export const RUNNER = 'agent-runner';
export const MEMORY_SERVER = 'titen';
export const REVIEW = 'review';

export const peerOfMachine = (machine: string) => `machine-${machine}`;

/** The name of the joined machine whose runner this peer is. Undefined for a peer on the gateway's own machine. */
export const machineOfPeer = (peer: string) => /^machine-(.+)/.exec(peer)?.[1];

/** How often a joined machine sends `ping`. */
export const HEARTBEAT_MS = 5000;
/**
 * After this many heartbeats of silence, a machine gives up its connection, and any orders that are still on their way
 * in it. The gateway waits one more, so no order takes effect after the chat was told that the machine is offline.
 */
export const MAX_SILENT_HEARTBEATS = 3;

/** The frames that a peer sends to the gateway. */
export const Up = z.discriminatedUnion('type', [
  /**
   * A peer's first signed frame on each connection. `boot` is a random id that is new for each process. `orders` lists
   * the orders that it has received and not yet seen settled, so any other open order never reached it.
   */
  tagged('hello', { boot: Id, capabilities: Capabilities.optional(), orders: z.array(Id).optional() }),
  tagged('ping', {}),
  /**
   * `request` is not validated here. The gateway validates it later, so that it can reply even to an invalid one. With
   * `after`, it is an early copy, which is dropped unless the gateway has committed the fact with that id.
   */
  tagged('request', { id: Id, request: z.unknown(), after: Id.optional() }),
  tagged('signal', { signal: AnySignal }),
]);
export type Up = z.infer<typeof Up>;

/** The frames that the gateway sends to a peer. */
export const Down = z.discriminatedUnion('type', [
  tagged('welcome', {}),
  tagged('pong', {}),
  /** Tells a peer that the gateway has no `hello` from it, so the peer must send one again. */
  tagged('unknown', {}),
  tagged('reply', { id: Id, reply: z.unknown() }),
  /** A resent order has the same `attempt`. A higher `attempt` means that the order must be carried out again. */
  tagged('order', { id: Id, attempt: z.int(), order: AnyOrder }),
  tagged('signal', { signal: AnySignal }),
]);
export type Down = z.infer<typeof Down>;
