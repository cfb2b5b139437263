// What every service process shares: its config, log and status file, and how it stops or fails.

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
  /** `ready` once the service is doing its job; `degraded` while it waits for a fault, such as an outage, to pass. */
  state: 'starting' | 'ready' | 'degraded' | 'failed';
  /** What is wrong and what to do, in plain text. */
  problem?: string;
  /** The service's identity on its platform, such as the bot's name. */
  identity?: string;
  /** Whether agents are contained. Only the runner reports this. */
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
  /** Sets what `caraka status` shows. A report that changes nothing writes nothing. */
  report(health: Health): void;
  /** Ends the process. After a SetupError pm2 leaves it stopped; after anything else it is restarted. */
  fail(error: unknown): never;
}

const WRITE_RETRY_MS = 1000;

type Stop = () => Promise<void> | void;

/** Runs this process as the service `name`. `start` returns the function that stops the service cleanly. */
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
  const thisProcess = { name, ...ownStamp(), restarts: previous ? previous.restarts + 1 : 0, streak, pm2Home };
  let lastReport = '';
  let retryTimer: NodeJS.Timeout | undefined;

  /** Other processes find this one by its status file, so a failed write is retried. */
  function saveStatus(status: Status, { isRetry = false } = {}) {
    clearTimeout(retryTimer);
    try {
      writeStatus(home, status);
    } catch (error) {
      if (!isRetry) log.error('status not written', { error });
      retryTimer = setTimeout(saveStatus, WRITE_RETRY_MS, status, { isRetry: true }).unref();
    }
  }

  function report({ state, problem, identity, containment }: Omit<Health, 'state'> & Pick<Status, 'state'>) {
    const status = { ...thisProcess, state, problem: problem && scrubber.scrub(problem), identity, containment };
    if (JSON.stringify(status) === lastReport) return;
    log[problem ? 'warn' : 'info'](state, { problem });
    lastReport = JSON.stringify(status);
    saveStatus(status);
    // pm2 passes this on to whoever started Caraka in the foreground.
    if (pm2Home) process.send?.({ type: 'caraka:status', data: status }, undefined, {}, () => {});
  }

  function fail(error: unknown): never {
    const needsUser = error instanceof SetupError;
    if (!needsUser) log.error('uncaught', { error });
    report({ state: needsUser ? 'failed' : 'crashed', problem: messageOf(error) });
    process.exit(needsUser ? EXIT_SETUP : 1);
  }

  function exitCleanly(): never {
    report({ state: 'stopped' });
    process.exit(0);
  }

  process.on('uncaughtException', fail);
  const stopRequested = new Promise<true>((resolve) => {
    // `disconnect` means that pm2 has died.
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => resolve(true));
    if (pm2Home && !process.connected) resolve(true);
  });
  const pause = streak.since - Date.now();
  report({ state: 'starting', problem: pause > 0 ? previous?.problem : undefined });
  restoreIfDeleted(home, {
    path: statusFile(home, name),
    restore: () => writeStatus(home, JSON.parse(lastReport)),
    onHomeGone: () => fail(new SetupError(storeTexts[findLanguage(home)].homeDeleted(home.root))),
  });
  if (pm2Home) watchOthers(home, log, name);
  if (pause > 0 && (await Promise.race([sleep(pause, false), stopRequested]))) exitCleanly();

  async function loadAndStart() {
    return start({ name, home, channels, config: loadConfig(home, channels), log, scrubber, report, fail });
  }
  const started = loadAndStart().catch(fail);
  await stopRequested;
  setTimeout(exitCleanly, stopDeadlineMs(name));
  const stop = await started;
  await stop();
  exitCleanly();
}
