// How a joined machine runs the system's `ssh`, whose far end relays the wire to the gateway's socket.

import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { GatewayAddress } from '../config/schema.ts';
import { withoutCarakaVariables } from '../runtime/environment.ts';
import { peerFolder } from '../secrets/peers.ts';
import { peerOfMachine } from '../wire/frames.ts';

/** The exit codes by which the far end says why it relays nothing. */
export const RELAY_EXIT = { gatewayDown: 69, otherKey: 76, notEnrolled: 77 };

const MAX_STDERR_CHARS = 2000;

/**
 * The files in which `caraka join` says how to log in. A machine has either a key of its own, or the command to run on
 * the gateway's machine with the user's keys.
 */
export function loginFilesOf(home: Home, machine: string) {
  const folder = peerFolder(home, peerOfMachine(machine));
  return { key: join(folder, 'ssh-key'), relayCommand: join(folder, 'relay-command') };
}

/** These undo whatever the user's ssh config sets for their own sessions on that host. */
const PLAIN_COMMAND_OPTIONS = [
  'RequestTTY=no',
  'RemoteCommand=none',
  'PermitLocalCommand=no',
  'ClearAllForwardings=yes',
  'ForwardAgent=no',
  'ForwardX11=no',
  'ControlMaster=no',
];

const UNATTENDED_OPTIONS = [
  'BatchMode=yes',
  'ControlPath=none',
  'ConnectTimeout=10',
  'ServerAliveInterval=5',
  'ServerAliveCountMax=3',
];

/** ssh passes no `-o` option on to a jump host, so the user's own keys and agent still work there. */
const ownKeyOptions = (keyFile: string) => [
  `IdentityFile="${keyFile.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`,
  'IdentitiesOnly=yes',
  'IdentityAgent=none',
  'PubkeyAuthentication=yes',
  'PreferredAuthentications=publickey',
];

/** The arguments with which `ssh` runs one command on `destination`. */
export const sshArguments = (destination: string, command: string, options: string[] = []) => [
  ...[...PLAIN_COMMAND_OPTIONS, ...options].flatMap((option) => ['-o', option]),
  '--',
  destination,
  command,
];

function relayArguments(home: Home, { ssh: destination, machine }: GatewayAddress) {
  const files = loginFilesOf(home, machine);
  const relayCommand = readText(files.relayCommand);
  if (relayCommand) return sshArguments(destination, relayCommand, UNATTENDED_OPTIONS);
  // No option stops ssh from trying the config's own `IdentityFile` if this key is refused. So the command asked for
  // only fails. The relay starts only as the forced command of this key.
  return sshArguments(destination, `exit ${RELAY_EXIT.otherKey}`, [...UNATTENDED_OPTIONS, ...ownKeyOptions(files.key)]);
}

/** How an `ssh` ended. `code` is an exit code, a signal's name, or the reason why it did not start, such as ENOENT. */
export interface SshEnd {
  code: number | string;
  stderr: string;
}

function waitForEnd(ssh: ChildProcess) {
  let stderr = '';
  ssh.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR_CHARS);
  });
  return new Promise<SshEnd>((resolve) => {
    ssh.on('error', (error: NodeJS.ErrnoException) => resolve({ code: error.code ?? '', stderr: error.message }));
    // A proxy command may keep stderr open after ssh has gone, so wait only until Node has read what is in the pipe.
    ssh.on('exit', (code, signal) =>
      setImmediate(() => setImmediate(() => resolve({ code: code ?? String(signal), stderr }))),
    );
  });
}

/** Starts an `ssh` to the gateway's relay. It ends when its input does. `stream` becomes its input and its output. */
export function startRelay(home: Home, gateway: GatewayAddress, stream: Socket | 'pipe') {
  const ssh = spawn('ssh', relayArguments(home, gateway), {
    stdio: [stream, stream, 'pipe'],
    // With no terminal and no password dialog, not even the ssh to a jump host can stop to ask.
    detached: true,
    env: { ...withoutCarakaVariables(process.env), SSH_ASKPASS_REQUIRE: 'never' },
  });
  function end() {
    const isRunning = ssh.exitCode === null && ssh.signalCode === null;
    try {
      // The whole process group is ended, since it includes the ssh to a jump host.
      if (ssh.pid && isRunning) process.kill(-ssh.pid, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  }
  return { output: ssh.stdout, ended: waitForEnd(ssh), end };
}
