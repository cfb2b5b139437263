// What a process uses, by Linux's /proc.
import { readFileSync } from 'node:fs';

export const pssMiB = (pid = 0) =>
  Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;
