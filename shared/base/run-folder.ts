// Restores files that are deleted from run/ while Caraka is running. Other processes need those files to find it.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { ensureFolder } from './files.ts';
import type { Home } from './home.ts';

/**
 * How long to wait before restoring a deleted file. If `rm -r` is deleting the whole Caraka home, the delay lets it
 * finish, so that nothing is recreated.
 */
const WAIT_AFTER_DELETE_MS = 100;
const WATCH_RETRY_MS = 1000;

interface WatchedFile {
  path: string;
  restore(): void;
  /** Called instead of `restore` if the whole home was deleted. */
  onHomeGone?(): void;
}

/**
 * Watches a file in run/, and restores it if it is deleted. Returns a function that stops watching. It does not keep
 * the process alive.
 */
export function restoreIfDeleted(home: Home, { path, restore, onHomeGone }: WatchedFile) {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;

  function scheduleCheck(ms: number) {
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
        if (event === 'rename' && !existsSync(path)) scheduleCheck(WAIT_AFTER_DELETE_MS);
      }).on('error', () => scheduleCheck(WATCH_RETRY_MS));
      if (!existsSync(path)) scheduleCheck(WAIT_AFTER_DELETE_MS);
    } catch {
      // Restoring or watching the file failed, perhaps on a full disk or with no file watchers left. Retry later.
      scheduleCheck(WATCH_RETRY_MS);
    }
  }

  function stopWatching() {
    clearTimeout(timer);
    timer = undefined;
    watcher?.close();
  }

  scheduleCheck(WAIT_AFTER_DELETE_MS);
  return stopWatching;
}
