// Runs pm2 inside this process, which spares one more and ends the services if this one is killed.

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { CHANNELS } from '../../services/channels.ts';
import { restoreIfDeleted } from '../../shared/base/run-folder.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { removeSavedEnvironment } from '../../shared/runtime/environment.ts';
import { openLog } from '../../shared/runtime/log.ts';
import type { Status } from '../../shared/runtime/status.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { claimHome } from './claim.ts';
import { configurePm2, connectPm2, hostedPm2Home } from './pm2.ts';

interface Watcher {
  onStatus(status: Status): void;
  /** What a service printed. It does so only when it cannot even load, or Node itself gives up. */
  onOutput(service: string, text: string): void;
}

function preparePm2Home(pm2Home: string) {
  mkdirSync(join(pm2Home, 'pids'), { recursive: true, mode: 0o700 });
  writeFileSync(join(pm2Home, 'module_conf.json'), JSON.stringify({ pm2: { sysmonit: 'false' } }));
}

/** Starts the services, and returns how to stop them. */
export async function hostServices(context: Context, services: string[], watcher?: Watcher) {
  const { home } = context;
  claimHome(context);
  const pm2Home = hostedPm2Home(home);
  process.on('exit', () => {
    removeSavedEnvironment(home);
    rmSync(pm2Home, { recursive: true, force: true });
  });
  const scrubber = scrubberFor(home, CHANNELS);
  const log = openLog(home, 'pm2', scrubber);
  // pm2 logs through the console, and every few milliseconds while it waits for a process to end.
  console.log = (...words) => /failed to kill/.test(words[0]) || log.info(format(...words));
  console.error = console.warn = (...words) => log.error(format(...words));

  preparePm2Home(pm2Home);
  configurePm2(pm2Home);
  // `pm2.connect(true)` does the same, but waits 100 ms first, and links to pm2's cloud if it finds a SECRET_KEY set.
  const { default: Daemon } = await import('pm2/lib/Daemon.js');
  const { default: god } = await import('pm2/lib/God.js');
  const daemon = new Daemon({ ignore_signals: true });
  await new Promise<void>((resolve) => daemon.innerStart(() => resolve()));
  restoreIfDeleted(home, {
    path: pm2Home,
    restore() {
      preparePm2Home(pm2Home);
      writeFileSync(daemon.pid_path, `${process.pid}`);
      daemon.rep.bind(daemon.rpc_socket_file);
      daemon.pub.bind(daemon.pub_socket_file);
    },
  });
  god.bus.on('caraka:status', ({ data }) => watcher?.onStatus(data));
  god.bus.on('log:err', ({ process: { name, namespace }, data }) => {
    const service = name.slice(namespace.length + 1);
    log.error('printed', { by: service, text: data });
    watcher?.onOutput(service, scrubber.scrub(data));
  });

  const pm2 = await connectPm2(home, pm2Home);
  if (!pm2) throw new Error(`pm2 does not answer in ${pm2Home}`);
  await pm2.start(services);
  return pm2.stop;
}

/** Ctrl-C, a service manager or `caraka stop`, and a terminal that was closed. */
export const stopSignal = () =>
  new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
