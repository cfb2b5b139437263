// Pid files in run/ for the roles that only one process of a home may have: the host of pm2, and the terminal chat.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createOnce, readRecord } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { isAlive, ownStamp, type ProcessStamp } from '../base/process.ts';
import { restoreIfDeleted } from '../base/run-folder.ts';

type Role = 'host' | 'chat';

const fileOf = (home: Home, role: Role) => join(home.run, `${role}.pid`);

export function pidLockHolder(home: Home, role: Role) {
  const holder = readRecord<ProcessStamp>(fileOf(home, role));
  return holder && isAlive(holder) ? holder : undefined;
}

/** Returns the function that releases the lock, or undefined if another process holds it. An exit releases it too. */
export function takePidLock(home: Home, role: Role) {
  const file = fileOf(home, role);
  const take = () => createOnce(file, JSON.stringify(ownStamp()), { flush: false });
  if (!take()) {
    if (pidLockHolder(home, role)) return undefined;
    rmSync(file, { force: true });
    if (!take()) return undefined;
  }
  const stopRestoring = restoreIfDeleted(home, {
    path: file,
    restore: take,
    onHomeGone: () => process.kill(process.pid, 'SIGTERM'),
  });
  function release() {
    stopRestoring();
    process.off('exit', release);
    rmSync(file, { force: true });
  }
  process.on('exit', release);
  return release;
}
