// A bridge is found only through its files in run/. If someone deletes them, each process puts its own back.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { ensureFolder } from './files.ts';
import type { Home } from './home.ts';

/** Lets a removal finish first, and shows whether it takes the whole home. */
const SETTLE_MS = 100;
const RETRY_MS = 1000;

interface RunFile {
  path: string;
  restore(): void;
  /** The home itself was deleted. Nothing is put back then. */
  onHomeGone?(): void;
}

/** Returns how to stop. It does not keep the process alive. */
export function restoreIfDeleted(home: Home, { path, restore, onHomeGone }: RunFile) {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;

  function checkAfter(ms: number) {
    timer ??= setTimeout(check, ms).unref();
  }

  function check() {
    stop();
    if (!existsSync(path) && !existsSync(home.config) && !existsSync(home.database)) return onHomeGone?.();
    try {
      ensureFolder(home.run);
      if (!existsSync(path)) restore();
      // A watch ends with its folder, so each check starts a new one.
      watcher = watch(home.run, { persistent: false }, (event) => {
        if (event === 'rename' && !existsSync(path)) checkAfter(SETTLE_MS);
      }).on('error', () => checkAfter(RETRY_MS));
      if (!existsSync(path)) checkAfter(SETTLE_MS);
    } catch {
      // The disk is full, or the system has no watch left to give.
      checkAfter(RETRY_MS);
    }
  }

  function stop() {
    clearTimeout(timer);
    timer = undefined;
    watcher?.close();
  }

  checkAfter(SETTLE_MS);
  return stop;
}
