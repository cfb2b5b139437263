// Receives every frame from the socket, and checks that its sender's role allows it.

import { isService, type Role } from '../../../../shared/wire/define.ts';
import { machineOfPeer, type Up } from '../../../../shared/wire/frames.ts';
import type { Signal } from '../../../../shared/wire/messages.ts';
import { definitionOf, SIGNALS } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../context.ts';
import { findMachine, saveOfflineSince } from '../machines/store.ts';
import { afterCommit, tryToCommit } from '../transactions/transactions.ts';
import { noteHeardFrom } from './heartbeats.ts';
import { connectedPeers, isPeerConnected, sendFrame } from './presence.ts';
import { dropFrame, receiveRequest, speaksOfOthers } from './requests.ts';
import type { Socket } from './socket.ts';
import { bootIdOf, savePeer } from './store.ts';

declare module '../context.ts' {
  interface Module {
    /** A new process of a service is connecting, so whatever the last one was doing is lost. */
    onPeerRestarted?(gw: Gateway, peer: string): void;
    /**
     * A service has connected. `restarted` is true for a new process, and false if the same process has reconnected.
     */
    onPeerConnected?(gw: Gateway, peer: string, restarted: boolean): void;
    /**
     * A joined machine has connected, and is about to be sent its open orders. This is the last moment to take back
     * those that never reached it. `offlineSince` is set if it was offline.
     */
    onMachineReturning?(gw: Gateway, machine: string, reachedOrders: string[], offlineSince: number | null): void;
    /** A peer sent a signal. Called outside any transaction, so the handler must write nothing. */
    onSignal?(gw: Gateway, signal: Signal<'up'>): void;
  }
}

const HELLO_RETRY_MS = 1000;

function prepareForMachine(gw: Gateway, peer: string, machine: string, reachedOrders: string[]) {
  const knownMachine = findMachine(gw, machine);
  const offlineSince = knownMachine?.offlineSince ?? null;
  if (!knownMachine || offlineSince !== null) {
    saveOfflineSince(gw, machine, null);
    audit(gw, 'machine.online', { actor: peer }, { machine });
  }
  for (const module of gw.modules) module.onMachineReturning?.(gw, machine, reachedOrders, offlineSince);
}

function welcomeService(gw: Gateway, peer: string, { boot, capabilities, orders = [] }: Of<Up, 'hello'>) {
  const machine = machineOfPeer(peer);
  function registerService() {
    const hasRestarted = bootIdOf(gw, peer) !== boot;
    // While the peer counts as disconnected, no run starts on it.
    connectedPeers(gw).delete(peer);
    if (hasRestarted) {
      savePeer(gw, peer, boot, capabilities);
      audit(gw, 'service.started', { actor: peer });
      for (const module of gw.modules) module.onPeerRestarted?.(gw, peer);
    }
    if (machine) prepareForMachine(gw, peer, machine, orders);
    connectedPeers(gw).add(peer);
    afterCommit(gw, () => sendFrame(gw, peer, { type: 'welcome' }));
    for (const module of gw.modules) module.onPeerConnected?.(gw, peer, hasRestarted);
  }
  // If registering fails, treat the peer as disconnected. Otherwise it would be sent the orders that were meant for its
  // previous process.
  const markDisconnected = () => connectedPeers(gw).delete(peer);
  if (!tryToCommit(gw, 'hello', registerService, markDisconnected)) markDisconnected();
  if (!isPeerConnected(gw, peer)) setTimeout(() => sendFrame(gw, peer, { type: 'unknown' }), HELLO_RETRY_MS);
}

function receiveSignal(gw: Gateway, peer: string, role: Role, { signal }: Of<Up, 'signal'>) {
  const signalDefinition = definitionOf(SIGNALS, signal);
  if (signalDefinition?.way !== 'up' || signalDefinition.roles[0] !== role) {
    dropFrame(gw, peer, `${signal.type} from another role`);
    return;
  }
  if (speaksOfOthers(gw, peer, signal as Signal<'up'>)) dropFrame(gw, peer, `${signal.type} about another machine`);
  else for (const module of gw.modules) module.onSignal?.(gw, signal as Signal<'up'>);
}

export function receiveFrame(gw: Gateway, peer: string, role: Role, frame: Up) {
  const machine = machineOfPeer(peer);
  if (machine) noteHeardFrom(gw, machine);
  if (role === 'channel' && !gw.access.has(peer)) {
    dropFrame(gw, peer, 'unknown peer');
  } else if (frame.type === 'hello') {
    if (isService(role)) welcomeService(gw, peer, frame);
    else void sendFrame(gw, peer, { type: 'welcome' });
  } else if (isService(role) && !isPeerConnected(gw, peer)) {
    void sendFrame(gw, peer, { type: 'unknown' });
  } else if (frame.type === 'request') {
    receiveRequest(gw, peer, role, frame);
  } else if (frame.type === 'signal') {
    receiveSignal(gw, peer, role, frame);
  } else {
    void sendFrame(gw, peer, { type: 'pong' });
  }
}

export async function receiveFrames(gw: Gateway, socket: Socket) {
  for await (const arrival of socket.arrivals()) {
    if ('dropped' in arrival) dropFrame(gw, arrival.peer, arrival.dropped);
    else receiveFrame(gw, arrival.peer, arrival.role, arrival.frame);
  }
}
