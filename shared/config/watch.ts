// Watches config.yaml without polling. It watches folders, because an editor that saves by renaming replaces the file.
import { type FSWatcher, readlinkSync, realpathSync, watch } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

/** How long the file must be left alone before it is read. An editor may empty or delete it just before writing it. */
const SETTLE_MS = 200;
const MAX_LINKS = 8;

/** The path, and each path that its chain of symlinks leads to. The last one need not exist. */
function linkChainOf(path: string, linksLeft = MAX_LINKS): string[] {
  try {
    const target = resolve(realpathSync(dirname(path)), readlinkSync(path));
    return linksLeft ? [path, ...linkChainOf(target, linksLeft - 1)] : [path];
  } catch {
    return [path];
  }
}

/** Calls `onChange` after the file may have changed. Returns a function that stops watching. */
export function watchFile(path: string, onChange: () => void, onError: (error: unknown) => void) {
  let watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;

  function stopWatching() {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  }

  function waitUntilSettled() {
    clearTimeout(timer);
    timer = setTimeout(() => {
      // The change may have pointed a symlink somewhere else.
      startWatching();
      onChange();
    }, SETTLE_MS).unref();
  }

  function startWatching() {
    stopWatching();
    watchers = linkChainOf(path).flatMap((file) => {
      try {
        return watch(dirname(file), { persistent: false }, (_event, name) => {
          if (!name || name === basename(file)) waitUntilSettled();
        }).on('error', onError);
      } catch (error) {
        onError(error);
        return [];
      }
    });
  }

  startWatching();
  return stopWatching;
}
