import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { findProgram, searchPath } from '../../../shared/presets/presets.ts';

/** Starting a process takes milliseconds that the prompt, the first text and the first card should not share. */
const DELAY_MS = 2000;

function findInhibitor(): [string, string[]] | undefined {
  const caffeinate = findProgram('caffeinate');
  if (caffeinate) return [caffeinate, ['-i']];
  const inhibit = existsSync('/run/systemd/system') && findProgram('systemd-inhibit');
  if (inhibit) return [inhibit, ['--what=idle', '--who=Caraka', '--why=An agent is working']];
}

/** Keeps the machine from idle sleep, where it can be, until the function that it returns is called. */
export function keepAwake() {
  let tether: Writable | undefined;
  const timer = setTimeout(() => {
    const [program, flags = []] = findInhibitor() ?? [];
    if (!program) return;
    // It lasts as long as `cat` does, which ends when the pipe closes, even if the runner is killed.
    const child = spawn(program, [...flags, 'cat'], {
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { PATH: searchPath() },
    });
    tether = child.on('error', () => {}).stdin;
  }, DELAY_MS);
  return () => {
    clearTimeout(timer);
    tether?.destroy();
  };
}
