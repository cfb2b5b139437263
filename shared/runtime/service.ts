// What every service process shares: its config, log and status file, and how it stops or fails.

import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT_SETUP, messageOf, SetupError } from '../base/errors.ts';
import { findHome, type Home, prepareHome } from '../base/home.ts';
import { currentProcessStamp, isAlive } from '../base/process.ts';
import { restoreIfDeleted } from '../base/run-folder.ts';
import { loadAppliedConfig, loadNewestGoodConfig } from '../config/applied.ts';
import { settingsDigestOf } from '../config/changes.ts';
import { findLanguage } from '../config/find-language.ts';
import type { ChannelManifest } from '../config/manifest.ts';
import type { Config } from '../config/schema.ts';
import { storeTexts } from '../schema/texts.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { ownSecretsByService, scrubberFor } from '../secrets/secrets.ts';
import { prepareStateFolder } from './channel-state.ts';
import { findConfinable, printStatus, watchFromInside } from './confined.ts';
import { adoptEnvironment } from './environment.ts';
import { type Log, openLog } from './log.ts';
import { learnNewSecrets } from './new-secrets.ts';
import { nextCrashBackoff, stopDeadlineMs } from './restarts.ts';
import { readStatus, type Status, statusFile, writeStatus } from './status.ts';
import { watchForHungServices } from './watchdog.ts';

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
  /** Sets the health that `caraka status` shows. The status file is rewritten only if the health has changed. */
  report(health: Health): void;
  /** Ends the process. After a SetupError pm2 leaves it stopped; after anything else it is restarted. */
  fail(error: unknown): never;
}

const WRITE_RETRY_MS = 1000;

type StopFunction = () => Promise<void> | void;

/** Runs this process as the service `name`. `start` returns the function that stops the service cleanly. */
export async function runService(
  name: string,
  channels: ChannelManifest[],
  start: (service: Service, configText: string) => Promise<StopFunction> | StopFunction,
) {
  const home = findHome();
  const pm2Home = process.env.CARAKA_SERVICE && process.env.PM2_HOME;
  const isConfined = Boolean(process.env.CARAKA_CONFINED);
  const isUnderPm2 = Boolean(pm2Home) || isConfined;
  const confinable = findConfinable(channels, name);
  const secretScope = ownSecretsByService(channels).get(name) ?? 'all';
  if (isUnderPm2) adoptEnvironment(home, name, secretScope);
  if (isConfined) process.env.TMPDIR = '/tmp';
  else prepareHome(home);
  const scrubber = scrubberFor(home, channels, secretScope);
  const log = openLog(home, name, scrubber);
  learnNewSecrets({ home, channels, scrubber, log }, secretScope);

  const previousStatus = readStatus(home, name);
  if (previousStatus && isAlive(previousStatus)) {
    log.error('already running', { pid: previousStatus.pid });
    process.exit(EXIT_SETUP);
  }
  const crashBackoff = nextCrashBackoff(previousStatus, Date.now());
  const processDetails: Omit<Status, 'state'> = {
    name,
    ...currentProcessStamp(),
    restarts: previousStatus ? previousStatus.restarts + 1 : 0,
    streak: crashBackoff,
    pm2Home,
  };
  let lastStatusJson = '';
  let retryTimer: NodeJS.Timeout | undefined;

  /** Writes the status file, and retries on failure, since other processes need that file to find this service. */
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
    const status = { ...processDetails, state, problem: problem && scrubber.scrub(problem), identity, containment };
    if (JSON.stringify(status) === lastStatusJson) return;
    log[problem ? 'warn' : 'info'](state, { problem });
    lastStatusJson = JSON.stringify(status);
    saveStatus(status);
    // pm2 forwards this message to the `caraka` command, if that is running in the foreground.
    if (pm2Home) process.send?.({ type: 'caraka:status', data: status }, undefined, {}, () => {});
    if (isConfined) printStatus(status);
  }

  function fail(error: unknown): never {
    const isSetupError = error instanceof SetupError;
    if (!isSetupError) log.error('uncaught', { error });
    report({ state: isSetupError ? 'failed' : 'crashed', problem: messageOf(error) });
    process.exit(isSetupError ? EXIT_SETUP : 1);
  }

  function exitCleanly(): never {
    report({ state: 'stopped' });
    process.exit(0);
  }

  process.on('uncaughtException', fail);
  const stopRequestPromise = new Promise<true>((resolve) => {
    // `disconnect` means that pm2 has died.
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, () => resolve(true));
    if (pm2Home && !process.connected) resolve(true);
    if (isConfined && confinable) watchFromInside(home, confinable, () => resolve(true));
  });
  const backoffMs = crashBackoff.since - Date.now();
  report({ state: 'starting', problem: backoffMs > 0 ? previousStatus?.problem : undefined });
  if (!isConfined)
    restoreIfDeleted(home, {
      path: statusFile(home, name),
      restore: () => writeStatus(home, JSON.parse(lastStatusJson)),
      onHomeGone: () => fail(new SetupError(storeTexts[findLanguage(home)].homeDeleted(home.root))),
    });
  if (isUnderPm2) watchForHungServices(home, log, name);
  if (backoffMs > 0 && (await Promise.race([sleep(backoffMs, false), stopRequestPromise]))) exitCleanly();

  async function loadAndStart() {
    // pm2 restarts a crashed service by itself, and that must not apply an edit that the gateway has not accepted. A
    // gateway that was stopped on purpose, as by `pm2 restart`, takes config.yaml as it is.
    const acceptsEdits = !isUnderPm2 || (name === 'gateway' && previousStatus?.state === 'stopped');
    const { config, text } = (acceptsEdits ? loadNewestGoodConfig : loadAppliedConfig)(home, channels);
    processDetails.settingsDigest = settingsDigestOf(config, name);
    if (confinable) prepareStateFolder(home, confinable);
    return start({ name, home, channels, config, log, scrubber, report, fail }, text);
  }
  const serviceStartPromise = loadAndStart().catch(fail);
  await stopRequestPromise;
  setTimeout(exitCleanly, stopDeadlineMs(name));
  const stopService = await serviceStartPromise;
  await stopService();
  exitCleanly();
}
