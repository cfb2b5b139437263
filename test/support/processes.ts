// What Linux says about processes.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** A process can end between any two looks at it. */
function look<Value>(read: () => Value, ifGone: Value) {
  try {
    return read();
  } catch {
    return ifGone;
  }
}

const read = (pid: number, file: string) => look(() => readFileSync(`/proc/${pid}/${file}`, 'latin1'), '');

export const commandOf = (pid: number) => read(pid, 'cmdline').replaceAll('\0', ' ').trim();
export const folderOf = (pid: number) => look(() => readlinkSync(`/proc/${pid}/cwd`), '');
/** Linux keeps children and CPU time for each thread, and pm2 runs in a worker thread. */
const readEachThread = (pid: number, file: string) =>
  look(() => readdirSync(`/proc/${pid}/task`), []).map((thread) => read(pid, `task/${thread}/${file}`));
export const childrenOf = (pid: number) =>
  readEachThread(pid, 'children').join(' ').split(' ').filter(Boolean).map(Number);
export const descendantsOf = (pid: number): number[] =>
  childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);
export function descendsFrom(pid: number, ancestor: number): boolean {
  const parent = Number(/^PPid:\s*(\d+)$/m.exec(read(pid, 'status'))?.[1]);
  return parent === ancestor || (parent > 1 && descendsFrom(parent, ancestor));
}
/** False of a process that is stopped or has ended, or that waits in the kernel, as one does for a child that it forks. */
export const canRun = (pid: number) => /State:\s*[RS]/.test(read(pid, 'status'));
/** A process's id in its own pid namespace. */
export const ownIdOf = (pid: number) => Number(/^NSpid:.*\s(\d+)$/m.exec(read(pid, 'status'))?.[1]);
export const descriptorsOf = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;
export const residentKiB = (pid: number) => Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))?.[1]);
export const cpuMs = (pid: number) =>
  readEachThread(pid, 'schedstat').reduce((sum, line) => sum + Number(line.split(' ')[0]), 0) / 1e6;
export const signal = (pid: number, name: NodeJS.Signals) => look(() => process.kill(pid, name), false);

/** Every process that works in this folder or below it, whoever its parent is by now. */
export const workingIn = (folder: string) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && `${folderOf(pid)}/`.startsWith(`${folder}/`));
