// The life of a service: its config, log and status file, and how it ends.
import { join } from 'node:path';
import { loadConfig } from './config/load.ts';
import type { Config } from './config/schema.ts';
import { EXIT_SETUP, messageOf, SetupError } from './errors.ts';
import { writeAtomically } from './files.ts';
import { findHome, type Home, prepareHome } from './home.ts';
import { type Log, openLog } from './log.ts';
import { createScrubber, type Scrubber } from './scrub.ts';
import { knownSecrets } from './secrets.ts';

const STOP_DEADLINE_MS = 3000;

export interface Health {
  /** `ready` once it is doing its job; `degraded` while it waits out a fault. */
  state: 'starting' | 'ready' | 'degraded' | 'failed';
  /** What is wrong and what to do, in plain text. */
  problem?: string;
  /** Who it is on its platform, such as the bot's name. */
  identity?: string;
}

export interface Service {
  name: string;
  home: Home;
  config: Config;
  log: Log;
  scrubber: Scrubber;
  /** What `caraka status` shows. Cheap to repeat. */
  report(health: Health): void;
  /** Ends the process. After a SetupError pm2 leaves it stopped; after anything else it is restarted. */
  fail(error: unknown): never;
}

type Stop = () => Promise<void> | void;

/** Runs `start`, which returns how to stop cleanly. */
export async function runService(name: string, start: (service: Service) => Promise<Stop> | Stop) {
  const home = findHome();
  prepareHome(home);
  const scrubber = createScrubber(knownSecrets(home));
  const log = openLog(home, name, scrubber);
  let reported = '';

  function report(health: Health) {
    const status = scrubber.scrub(JSON.stringify({ pid: process.pid, ...health }));
    if (status === reported) return;
    reported = status;
    log.info(health.state, { problem: health.problem });
    writeAtomically(join(home.run, `${name}.json`), status, { flush: false });
  }

  function fail(error: unknown): never {
    if (!(error instanceof SetupError)) log.error('crashed', { error });
    report({ state: 'failed', problem: messageOf(error) });
    process.exit(error instanceof SetupError ? EXIT_SETUP : 1);
  }

  process.on('uncaughtException', fail);
  report({ state: 'starting' });
  const started = (async () => start({ name, home, config: loadConfig(home), log, scrubber, report, fail }))().catch(
    fail,
  );
  // `disconnect` is pm2 itself dying.
  await new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, resolve);
  });
  setTimeout(() => process.exit(0), STOP_DEADLINE_MS);
  await (await started)();
  log.info('stopped');
  process.exit(0);
}
