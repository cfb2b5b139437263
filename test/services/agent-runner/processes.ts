import { spawnSync } from 'node:child_process';

const ps = (...args) => spawnSync('ps', args, { encoding: 'utf8' }).stdout;

/**
 * Takes a pid, or a process title for a contained process, whose pid is from another namespace. A zombie counts as
 * ended.
 */
export function isAlive(which) {
  if (!which) throw new Error('No process was named.');
  if (typeof which === 'string') return ps('-A', '-ww', '-o', 'args=').includes(which);
  return /^\s*[^Z\s]/.test(ps('-o', 'stat=', '-p', `${which}`));
}
