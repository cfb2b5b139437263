// A seat is something that only one process of a home may be: the host of pm2, or the terminal chat.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createOnce, readRecord } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { isAlive, ownStamp, type ProcessStamp } from '../base/process.ts';
import { restoreIfDeleted } from '../base/run-folder.ts';

type Seat = 'host' | 'chat';

const fileOf = (home: Home, seat: Seat) => join(home.run, `${seat}.pid`);

export function pidLockHolder(home: Home, seat: Seat) {
  const holder = readRecord<ProcessStamp>(fileOf(home, seat));
  return holder && isAlive(holder) ? holder : undefined;
}

/** If the seat was free, returns how to leave it before this process ends. */
export function takePidLock(home: Home, seat: Seat) {
  const file = fileOf(home, seat);
  const take = () => createOnce(file, JSON.stringify(ownStamp()), { flush: false });
  if (!take()) {
    if (pidLockHolder(home, seat)) return undefined;
    rmSync(file, { force: true });
    if (!take()) return undefined;
  }
  const stopKeeping = restoreIfDeleted(home, {
    path: file,
    restore: take,
    onHomeGone: () => process.kill(process.pid, 'SIGTERM'),
  });
  function leave() {
    stopKeeping();
    process.off('exit', leave);
    rmSync(file, { force: true });
  }
  process.on('exit', leave);
  return leave;
}
