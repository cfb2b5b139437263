// What a process uses, by Linux's /proc.
import { readFileSync } from 'node:fs';

export const pssMiB = (pid = 0) =>
  Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;

/** The most resident memory that the process has had since it started. */
export const peakMiB = (pid = 0) =>
  Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
