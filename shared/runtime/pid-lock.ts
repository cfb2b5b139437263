// Pid files in run/ that act as locks. They allow each Caraka home only one process that hosts pm2, one `caraka chat`,
// and one `caraka ctl` that restarts services.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createOnce, readJsonFile } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { currentProcessStamp, isAlive, type ProcessStamp } from '../base/process.ts';
import { restoreIfDeleted } from '../base/run-folder.ts';

type LockRole = 'host' | 'chat' | 'ctl';

const pidFileOf = (home: Home, role: LockRole) => join(home.run, `${role}.pid`);

export function pidLockHolder(home: Home, role: LockRole) {
  const lockHolder = readJsonFile<ProcessStamp>(pidFileOf(home, role));
  return lockHolder && isAlive(lockHolder) ? lockHolder : undefined;
}

/**
 * Takes the lock and returns a function that releases it. Returns undefined if another process holds it. The lock is
 * also released on exit.
 */
export function takePidLock(home: Home, role: LockRole) {
  const file = pidFileOf(home, role);
  const tryCreateLock = () => createOnce(file, JSON.stringify(currentProcessStamp()), { flush: false });
  if (!tryCreateLock()) {
    if (pidLockHolder(home, role)) return undefined;
    rmSync(file, { force: true });
    if (!tryCreateLock()) return undefined;
  }
  const stopRestoring = restoreIfDeleted(home, {
    path: file,
    restore: tryCreateLock,
    onHomeGone: () => process.kill(process.pid, 'SIGTERM'),
  });
  function releaseLock() {
    stopRestoring();
    process.off('exit', releaseLock);
    rmSync(file, { force: true });
  }
  process.on('exit', releaseLock);
  return releaseLock;
}
