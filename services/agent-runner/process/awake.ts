import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { findProgram, searchPath } from '../../../shared/presets/presets.ts';

/** Starting a process takes milliseconds, which should not delay the prompt, the first text or the first card. */
const DELAY_MS = 2000;

function findInhibitor(): [string, string[]] | undefined {
  const caffeinate = findProgram('caffeinate');
  if (caffeinate) return [caffeinate, ['-i']];
  const inhibit = existsSync('/run/systemd/system') && findProgram('systemd-inhibit');
  if (inhibit) return [inhibit, ['--what=idle', '--who=Caraka', '--why=An agent is working']];
}

/** Prevents idle sleep, on systems that support it. Returns the function that allows sleep again. */
export function keepAwake() {
  let inhibitorStdin: Writable | undefined;
  const timer = setTimeout(() => {
    const [program, flags = []] = findInhibitor() ?? [];
    if (!program) return;
    // The inhibitor runs until `cat` exits. That happens when the pipe closes, even if the runner is killed.
    const child = spawn(program, [...flags, 'cat'], {
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { PATH: searchPath() },
    });
    inhibitorStdin = child.on('error', () => {}).stdin;
  }, DELAY_MS);
  return () => {
    clearTimeout(timer);
    inhibitorStdin?.destroy();
  };
}
