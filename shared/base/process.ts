// Identifies a process by its pid and its start time, since the system reuses pids.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface ProcessStamp {
  pid: number;
  startedAt: number;
  /**
   * Identifies when the process started, on systems with /proc: the system's boot id and the start time in clock ticks.
   */
  birth?: string;
}

/**
 * The largest difference between two measurements of one process's start time. `ps` rounds to whole seconds, and the
 * time that Node reports is slightly late.
 */
const START_TOLERANCE_MS = 3000;

function readProcessStartId(pid: number) {
  try {
    const procStatText = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const statFields = procStatText.slice(procStatText.lastIndexOf(')') + 2).split(' ');
    if (statFields[0] === 'Z') return undefined;
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}:${statFields[19]}`;
  } catch {
    return undefined;
  }
}

export const currentProcessStamp = (): ProcessStamp => ({
  pid: process.pid,
  startedAt: Math.round(performance.timeOrigin),
  birth: readProcessStartId(process.pid),
});

/** The stamp of a child process that has only just been started. */
export const stampOfNewProcess = (pid: number): ProcessStamp => ({
  pid,
  startedAt: Date.now(),
  birth: readProcessStartId(pid),
});

export function isAlive({ pid, startedAt, birth }: ProcessStamp) {
  if (birth) return readProcessStartId(pid) === birth;
  try {
    process.kill(pid, 0);
    const startTimeText = execFileSync('/bin/ps', ['-o', 'lstart=', '-p', `${pid}`], {
      env: { TZ: 'UTC' },
      encoding: 'utf8',
    });
    return Math.abs(Date.parse(`${startTimeText.trim()} UTC`) - startedAt) < START_TOLERANCE_MS;
  } catch {
    return false;
  }
}

/** Sends the signal to each of the processes that is still alive. */
export function signalAll(processes: ProcessStamp[], signal: string) {
  for (const { pid } of processes.filter(isAlive)) {
    try {
      process.kill(pid, signal);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }
}

/** Kills the process group that `pid` leads. */
export function killGroup(pid: number) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The process has already ended.
  }
}
