// The life of a service: its config, log and status file, and how it ends.

import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT_SETUP, messageOf, SetupError } from '../base/errors.ts';
import { findHome, type Home, prepareHome } from '../base/home.ts';
import { isAlive, ownStamp } from '../base/process.ts';
import { restoreIfDeleted } from '../base/run-folder.ts';
import { findLanguage } from '../config/find-language.ts';
import { loadConfig } from '../config/load.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Config } from '../config/schema.ts';
import { storeTexts } from '../schema/texts.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { ensureKey, scrubberFor } from '../secrets/secrets.ts';
import { adoptEnvironment } from './environment.ts';
import { type Log, openLog } from './log.ts';
import { nextStreak, stopDeadlineMs } from './restarts.ts';
import { readStatus, type Status, statusFile, writeStatus } from './status.ts';
import { watchOthers } from './watchdog.ts';

export interface Health {
  /** `ready` once it is doing its job; `degraded` while it waits out a fault. */
  state: 'starting' | 'ready' | 'degraded' | 'failed';
  /** What is wrong and what to do, in plain text. */
  problem?: string;
  /** Who it is on its platform, such as the bot's name. */
  identity?: string;
  /** The runner's: whether its agents are contained. */
  containment?: Status['containment'];
}

export interface Service {
  name: string;
  home: Home;
  /** Every channel that Caraka has, whether or not the config turns it on. */
  channels: ChannelManifest[];
  config: Config;
  log: Log;
  scrubber: Scrubber;
  /** What `caraka status` shows. Cheap to repeat. */
  report(health: Health): void;
  /** Ends the process. After a SetupError pm2 leaves it stopped; after anything else it is restarted. */
  fail(error: unknown): never;
}

const REWRITE_MS = 1000;

type Stop = () => Promise<void> | void;

/** Runs `start`, which returns how to stop cleanly. */
export async function runService(
  name: string,
  channels: ChannelManifest[],
  start: (service: Service) => Promise<Stop> | Stop,
) {
  const home = findHome();
  const pm2Home = process.env.CARAKA_SERVICE && process.env.PM2_HOME;
  if (pm2Home) adoptEnvironment(home);
  prepareHome(home);
  ensureKey(home);
  const scrubber = scrubberFor(home, channels);
  const log = openLog(home, name, scrubber);

  const previous = readStatus(home, name);
  if (previous && isAlive(previous)) {
    log.error('already running', { pid: previous.pid });
    process.exit(EXIT_SETUP);
  }
  const streak = nextStreak(previous, Date.now());
  const life = { name, ...ownStamp(), restarts: previous ? previous.restarts + 1 : 0, streak, pm2Home };
  let reported = '';
  let rewrite: NodeJS.Timeout | undefined;

  /** Others find this process by its status, so one that cannot be written now is written later. */
  function record(status: Status, { again = false } = {}) {
    clearTimeout(rewrite);
    try {
      writeStatus(home, status);
    } catch (error) {
      if (!again) log.error('status not written', { error });
      rewrite = setTimeout(record, REWRITE_MS, status, { again: true }).unref();
    }
  }

  function report({ state, problem, identity, containment }: Omit<Health, 'state'> & Pick<Status, 'state'>) {
    const status = { ...life, state, problem: problem && scrubber.scrub(problem), identity, containment };
    if (JSON.stringify(status) === reported) return;
    log[problem ? 'warn' : 'info'](state, { problem });
    reported = JSON.stringify(status);
    record(status);
    // pm2 passes this on to whoever started Caraka in the foreground.
    if (pm2Home) process.send?.({ type: 'caraka:status', data: status }, undefined, {}, () => {});
  }

  function fail(error: unknown): never {
    const mendable = error instanceof SetupError;
    if (!mendable) log.error('uncaught', { error });
    report({ state: mendable ? 'failed' : 'crashed', problem: messageOf(error) });
    process.exit(mendable ? EXIT_SETUP : 1);
  }

  function end(): never {
    report({ state: 'stopped' });
    process.exit(0);
  }

  process.on('uncaughtException', fail);
  const stopWanted = new Promise<true>((resolve) => {
    // `disconnect` is pm2 itself dying.
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => resolve(true));
    if (pm2Home && !process.connected) resolve(true);
  });
  const pause = streak.since - Date.now();
  report({ state: 'starting', problem: pause > 0 ? previous?.problem : undefined });
  restoreIfDeleted(home, {
    path: statusFile(home, name),
    restore: () => writeStatus(home, JSON.parse(reported)),
    onHomeGone: () => fail(new SetupError(storeTexts[findLanguage(home)].homeDeleted(home.root))),
  });
  if (pm2Home) watchOthers(home, log, name);
  if (pause > 0 && (await Promise.race([sleep(pause, false), stopWanted]))) end();

  const started = (async () =>
    start({ name, home, channels, config: loadConfig(home, channels), log, scrubber, report, fail }))().catch(fail);
  await stopWanted;
  setTimeout(end, stopDeadlineMs(name));
  await (await started)();
  end();
}
