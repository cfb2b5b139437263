import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import { appliedConfigFile } from '../../../../shared/config/applied.ts';
import { watchFile } from '../../../../shared/config/watch.ts';
import type { Gateway } from '../context.ts';
import { catchUpServices, publishConfig } from './apply.ts';

/** Publishes the config with which the gateway started, and tells the modules of each edit from then on. */
export function watchConfig(gw: Gateway, startText: string) {
  const { home, log } = gw;
  function announceEdit() {
    for (const module of gw.modules) module.onConfigFileChanged?.(gw);
  }
  // Neither a damaged copy of the config nor a full disk may keep the gateway from starting.
  for (const step of [catchUpServices, publishConfig])
    try {
      step(gw, startText);
    } catch (error) {
      log.error('config not published', { error });
    }
  const stopRestoring = restoreIfDeleted(home, { path: appliedConfigFile(home), restore: () => publishConfig(gw) });
  const stopWatching = watchFile(home.config, announceEdit, (error) => log.warn('config not watched', { error }));
  // The file may have been edited while the gateway was down.
  announceEdit();
  return () => {
    stopRestoring();
    stopWatching();
  };
}
