// `caraka machine relay`: the forced command of a machine's key. It copies bytes between ssh and the gateway's socket.
// It ignores the command that the client asked for, and the gateway checks every frame.
import { connect } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { Home } from '../../shared/base/home.ts';
import { watchFile } from '../../shared/config/watch.ts';
import { RELAY_EXIT } from '../../shared/ssh/ssh.ts';
import { HEARTBEAT_MS } from '../../shared/wire/frames.ts';
import { findJoinRecord, joinRecordFile } from './records.ts';

/** sshd takes hours to notice a machine that fell asleep or changed networks, and each would leave a relay behind. */
export const MAX_SILENCE_MS = 24 * HEARTBEAT_MS;

/** Resolves with the exit code once either side has gone, or the machine has been removed. */
export function relay(home: Home, machine: string, joinId: string, input: Readable, output: Writable) {
  const isEnrolled = () => findJoinRecord(home, machine)?.joinId === joinId;
  return new Promise<number>((resolve) => {
    if (!isEnrolled()) return resolve(RELAY_EXIT.notEnrolled);
    function endIfRemoved() {
      if (!isEnrolled()) resolve(RELAY_EXIT.notEnrolled);
    }
    // Without a watcher the relay stays, but the gateway still refuses a removed machine.
    watchFile(joinRecordFile(home, machine), endIfRemoved, () => {});
    const gateway = connect(home.socketFile);
    gateway.on('error', () => resolve(RELAY_EXIT.gatewayDown)).on('close', () => resolve(0));
    const silenceTimer = setTimeout(resolve, MAX_SILENCE_MS, 0);
    input.pipe(gateway).pipe(output, { end: false });
    input.on('data', () => silenceTimer.refresh()).on('end', () => resolve(0));
  });
}
