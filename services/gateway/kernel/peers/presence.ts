// Which services are connected, and how a frame reaches a peer.

import type { Down } from '../../../../shared/wire/frames.ts';
import type { Signal } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../context.ts';
import { inMemory } from '../context.ts';
import { INTERNALS } from '../internals.ts';

/** The services that have said hello since the gateway started, and are not known to have disconnected. */
export const connectedPeers = inMemory(() => new Set<string>());

export const isPeerConnected = (gw: Gateway, peer: string) => connectedPeers(gw).has(peer);

/** Sends a frame to a peer. Resolves to false if the frame could not be sent. */
export async function sendFrame(gw: Gateway, peer: string, frame: Down) {
  const outcome = await gw[INTERNALS].transport.send(peer, frame);
  if (outcome === 'gone') connectedPeers(gw).delete(peer);
  return outcome === 'sent';
}

/** Sends a signal at once, with no retry. Inside a transaction, wrap the call in `afterCommit`. */
export function sendSignal(gw: Gateway, peer: string, signal: Signal<'down'>) {
  void sendFrame(gw, peer, { type: 'signal', signal });
}
