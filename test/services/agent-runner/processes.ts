import { spawnSync } from 'node:child_process';

const ps = (...args) => spawnSync('ps', args, { encoding: 'utf8' }).stdout;

/** By pid, or by title for a contained process, whose pid means nothing out here. A zombie has ended. */
export function isAlive(which) {
  if (!which) throw new Error('No process was named.');
  if (typeof which === 'string') return ps('-A', '-ww', '-o', 'args=').includes(which);
  return /^\s*[^Z\s]/.test(ps('-o', 'stat=', '-p', `${which}`));
}
