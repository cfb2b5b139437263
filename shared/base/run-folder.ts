// Restores files that are deleted from run/ while Caraka is running. Other processes need those files to find it.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { ensureFolder } from './files.ts';
import type { Home } from './home.ts';

/** Waiting lets an `rm -r` finish, so that a deleted home is not mistaken for one deleted file. */
const WAIT_AFTER_DELETE_MS = 100;
const WATCH_RETRY_MS = 1000;

interface RunFile {
  path: string;
  restore(): void;
  /** Called instead of `restore` if the whole home was deleted. */
  onHomeGone?(): void;
}

/**
 * Watches a file in run/, and restores it if it is deleted. Returns a function that stops watching. It does not keep
 * the process alive.
 */
export function restoreIfDeleted(home: Home, { path, restore, onHomeGone }: RunFile) {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;

  function checkAfter(ms: number) {
    timer ??= setTimeout(restoreAndWatch, ms).unref();
  }

  function restoreAndWatch() {
    stopWatching();
    if (!existsSync(path) && !existsSync(home.config) && !existsSync(home.database)) return onHomeGone?.();
    try {
      ensureFolder(home.run);
      if (!existsSync(path)) restore();
      // A watcher stops working when its folder is deleted, so each check starts a new one.
      watcher = watch(home.run, { persistent: false }, (event) => {
        if (event === 'rename' && !existsSync(path)) checkAfter(WAIT_AFTER_DELETE_MS);
      }).on('error', () => checkAfter(WATCH_RETRY_MS));
      if (!existsSync(path)) checkAfter(WAIT_AFTER_DELETE_MS);
    } catch {
      // Retry later: the disk may be full, or the system may have run out of file watchers.
      checkAfter(WATCH_RETRY_MS);
    }
  }

  function stopWatching() {
    clearTimeout(timer);
    timer = undefined;
    watcher?.close();
  }

  checkAfter(WAIT_AFTER_DELETE_MS);
  return stopWatching;
}
