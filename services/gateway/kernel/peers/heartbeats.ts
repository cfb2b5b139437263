// Notices a joined machine that has gone silent, such as a sleeping laptop. Its runs stay as they are, since a lost link
// is not a crash.
import { HEARTBEAT_MS, MAX_SILENT_HEARTBEATS, peerOfMachine } from '../../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import { type Gateway, inMemory } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { allMachines, saveOfflineSince } from '../machines/store.ts';
import { tryToCommit } from '../transactions/transactions.ts';
import { connectedPeers } from './presence.ts';

declare module '../context.ts' {
  interface Module {
    /** A joined machine has stopped answering. Called once, until it is back. */
    onMachineOffline?(gw: Gateway, machine: string): void;
  }
}

/** Counts beats rather than time, so that a pause of the gateway itself does not look like the others' silence. */
const heartbeats = inMemory(() => ({
  silentBeatsByMachine: new Map<string, number>(),
  interval: undefined as NodeJS.Timeout | undefined,
}));

/** Ends the machine's connection, and stops waiting for its heartbeat. */
export function disconnectMachine(gw: Gateway, machine: string) {
  gw[INTERNALS].transport.disconnect(peerOfMachine(machine));
  connectedPeers(gw).delete(peerOfMachine(machine));
  heartbeats(gw).silentBeatsByMachine.delete(machine);
}

function markOffline(gw: Gateway, machine: string, silentBeats: number) {
  disconnectMachine(gw, machine);
  const wasCommitted = tryToCommit(gw, 'machine', () => {
    saveOfflineSince(gw, machine, Date.now() - silentBeats * HEARTBEAT_MS);
    audit(gw, 'machine.offline', {}, { machine });
    for (const module of gw.modules) module.onMachineOffline?.(gw, machine);
  });
  if (!wasCommitted) heartbeats(gw).silentBeatsByMachine.set(machine, silentBeats);
}

function beat(gw: Gateway) {
  const { silentBeatsByMachine } = heartbeats(gw);
  for (const [machine, silentBeats] of [...silentBeatsByMachine]) {
    if (silentBeats > MAX_SILENT_HEARTBEATS) markOffline(gw, machine, silentBeats);
    else silentBeatsByMachine.set(machine, silentBeats + 1);
  }
}

export function noteHeardFrom(gw: Gateway, machine: string) {
  const state = heartbeats(gw);
  state.silentBeatsByMachine.set(machine, 0);
  state.interval ??= setInterval(beat, HEARTBEAT_MS, gw);
}

/** Gives each machine that was online before the gateway started its usual time to be heard again. */
export function awaitMachines(gw: Gateway) {
  for (const { name, offlineSince } of allMachines(gw)) if (offlineSince === null) noteHeardFrom(gw, name);
}

export function stopHeartbeats(gw: Gateway) {
  clearInterval(heartbeats(gw).interval);
}
