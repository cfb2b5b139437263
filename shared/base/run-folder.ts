// Other processes find a running Caraka only through the files in run/. If those are deleted, each process restores its
// own.
import { existsSync, type FSWatcher, watch } from 'node:fs';
import { ensureFolder } from './files.ts';
import type { Home } from './home.ts';

/** The wait after a deletion, which lets an `rm -r` finish and shows whether it removed the whole home. */
const SETTLE_MS = 100;
const RETRY_MS = 1000;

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
    timer ??= setTimeout(check, ms).unref();
  }

  function check() {
    stop();
    if (!existsSync(path) && !existsSync(home.config) && !existsSync(home.database)) return onHomeGone?.();
    try {
      ensureFolder(home.run);
      if (!existsSync(path)) restore();
      // A watcher stops working when its folder is deleted, so each check starts a new one.
      watcher = watch(home.run, { persistent: false }, (event) => {
        if (event === 'rename' && !existsSync(path)) checkAfter(SETTLE_MS);
      }).on('error', () => checkAfter(RETRY_MS));
      if (!existsSync(path)) checkAfter(SETTLE_MS);
    } catch {
      // The disk is full, or the system's limit on file watchers is reached.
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
