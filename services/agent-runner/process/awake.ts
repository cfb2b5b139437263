import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { findProgram, searchPath } from '../../../shared/presets/presets.ts';

/**
 * How long to wait before starting the program that prevents sleep. Spawning it at once would slow the start of the
 * run.
 */
const KEEP_AWAKE_DELAY_MS = 2000;

function findSleepInhibitor(): [string, string[]] | undefined {
  const caffeinate = findProgram('caffeinate');
  if (caffeinate) return [caffeinate, ['-i']];
  const systemdInhibit = existsSync('/run/systemd/system') && findProgram('systemd-inhibit');
  if (systemdInhibit) return [systemdInhibit, ['--what=idle', '--who=Caraka', '--why=An agent is working']];
}

/** Prevents idle sleep, on systems that support it. Returns the function that allows sleep again. */
export function keepAwake() {
  let inhibitorStdin: Writable | undefined;
  const timer = setTimeout(() => {
    const [program, flags = []] = findSleepInhibitor() ?? [];
    if (!program) return;
    // The inhibitor runs until `cat` exits. That happens when the pipe closes, even if the runner is killed.
    const child = spawn(program, [...flags, 'cat'], {
      stdio: ['pipe', 'ignore', 'ignore'],
      env: { PATH: searchPath() },
    });
    inhibitorStdin = child.on('error', () => {}).stdin;
  }, KEEP_AWAKE_DELAY_MS);
  return () => {
    clearTimeout(timer);
    inhibitorStdin?.destroy();
  };
}
