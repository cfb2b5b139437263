import { spawnSync } from 'node:child_process';

/** A zombie has ended: it only waits to be collected. */
export const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout.toString());
