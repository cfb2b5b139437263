// Files pass between services as paths in the spool folder. The gateway deletes the old ones.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureFolder } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { newId } from '../base/ids.ts';
import { INLINE_CHARS, type LongText } from './values.ts';

const DISK_FULL_RETRY_MS = 1000;

export function newSpoolPath(home: Home) {
  ensureFolder(home.spool);
  return join(home.spool, newId());
}

export function writeToSpool(home: Home, content: string | Uint8Array) {
  const path = newSpoolPath(home);
  try {
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

export const isDiskFull = (error: unknown) =>
  /^(ENOSPC|EDQUOT|EFBIG)$/.test(`${(error as NodeJS.ErrnoException).code}`);

/** Runs `work`, and repeats it every second for as long as it fails because the disk is full. */
export async function retryWhileDiskFull<Value>(work: () => Value) {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      await sleep(DISK_FULL_RETRY_MS);
    }
  }
}

export function toLongText(home: Home, text: string): LongText {
  if (text.length <= INLINE_CHARS) return { text };
  return { text: text.slice(0, INLINE_CHARS).replace(/[\ud800-\udbff]$/, ''), whole: writeToSpool(home, text) };
}
