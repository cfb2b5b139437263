// Identifies a process by its pid and its start time, since the system reuses pids.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

export interface ProcessStamp {
  pid: number;
  startedAt: number;
  /** On systems with /proc: the system's boot id, and the clock tick at which the process began. */
  birth?: string;
}

/**
 * How far two start times of one process may differ. `ps` rounds to whole seconds, and Node's own start time is
 * slightly late.
 */
const START_TOLERANCE_MS = 3000;

function readBirthId(pid: number) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return undefined;
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()}:${fields[19]}`;
  } catch {
    return undefined;
  }
}

export const ownStamp = (): ProcessStamp => ({
  pid: process.pid,
  startedAt: Math.round(performance.timeOrigin),
  birth: readBirthId(process.pid),
});

export function isAlive({ pid, startedAt, birth }: ProcessStamp) {
  if (birth) return readBirthId(pid) === birth;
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
