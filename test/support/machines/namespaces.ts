// Namespaces that have no name and last as long as a pipe from this process, so that even a killed test leaves none.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { findProgram } from '../../../shared/presets/presets.ts';
import { hasTools, machineAllows } from '../tools.ts';

// Debian keeps sshd off the PATH of a user who is not root.
if (!findProgram('sshd', process.env.PATH)) process.env.PATH += `${delimiter}/usr/sbin`;

export const UNSHARE = ['unshare', '--map-root-user', '--net', '--mount'];
export const OWN_PIDS = ['--pid', '--fork', '--mount-proc'];

/** For `describe.runIf`. */
export const canRunMachines = () =>
  hasTools('ip', 'mount', 'nsenter', 'ps', 'socat', 'ss', 'ssh', 'ssh-keygen', 'sshd') &&
  machineAllows('link network namespaces', [...UNSHARE, ...OWN_PIDS, 'ip', 'link', 'add', 'type', 'veth']);

/** The start of a command that runs in these namespaces of a process. */
export const entering = (pid: number, ...kinds: string[]) => [
  'nsenter',
  `--target=${pid}`,
  '--user',
  '--preserve-credentials',
  ...kinds,
];

/** Runs `ip` commands in the network namespace of a process. */
export function ip(pid: number, ...commands: string[]) {
  const [program, ...args] = [...entering(pid, '--net'), 'ip', '-batch', '-'];
  execFileSync(program, args, { input: `${commands.join('\n')}\n`, stdio: 'pipe' });
}

/** Runs one of this folder's scripts under `unshare`, and waits until it has set its namespaces up. */
export async function hold([program, ...unshare]: string[], script: string, args: string[]) {
  // In a process group of its own, so that Ctrl-C cannot end it before it has cleaned up.
  const child = spawn(program, [...unshare, 'sh', join(import.meta.dirname, script), ...args], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
  });
  let complaints = '';
  child.stderr.on('data', (text) => {
    complaints += text;
  });
  const ended = once(child, 'close');
  const isReady = await Promise.race([once(child.stdout, 'data').then(() => true), ended.then(() => false)]);
  if (!isReady) throw new Error(`${script} failed: ${complaints}`);
  return {
    pid: child.pid as number,
    async release() {
      child.stdin.destroy();
      await ended;
    },
  };
}
