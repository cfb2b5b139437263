// Starting under the user's own pm2: `pm2 start ecosystem.config.cjs` and `pm2 start ecosystem`.

import { findHome } from '../shared/base/home.ts';
import { type Context, Refusal } from '../shared/cli-kit/verb.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { readBridge } from '../shared/runtime/bridge.ts';
import { readStatuses } from '../shared/runtime/status.ts';
import { checkConfig } from './bridge/check.ts';
import { claimHome } from './bridge/claim.ts';
import { connectPm2 } from './bridge/pm2.ts';
import { appsFor, servicesFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { reportFailure } from './failure.ts';

const HOLD_LOCK_MS = 2000;

function findContext(): Context {
  const home = findHome();
  return { home, language: findLanguage(home) };
}

function claimHomeAndListServices(context: Context, environment?: NodeJS.ProcessEnv) {
  const services = servicesFor(checkConfig(context));
  const releaseLock = claimHome(context, environment);
  // Hold the pid lock until the services have written their statuses, which then show that the home is in use.
  setTimeout(releaseLock, HOLD_LOCK_MS).unref();
  return services;
}

/**
 * The services to list in ecosystem.config.cjs. That file is also loaded by `pm2 stop` and by other tools, so the home
 * is claimed only when pm2 is about to start the services.
 */
function servicesToList(context: Context) {
  const { home } = context;
  const commandHas = (...verbs: string[]) => verbs.some((verb) => process.argv.includes(verb));
  if (commandHas('stop', 'delete', 'del')) return readStatuses(home).map(({ name }) => name);
  const { running, host } = readBridge(home);
  const isReadByPm2 = process.env.PM2_USAGE || process.env.PM2_PROGRAMMATIC;
  if (!isReadByPm2 || (running && !host && !commandHas('start'))) return servicesFor(checkConfig(context));
  return claimHomeAndListServices(context);
}

export function listApps() {
  try {
    const context = findContext();
    return appsFor(context.home, servicesToList(context));
  } catch (error) {
    process.exit(reportFailure(error));
  }
}

/** `pm2 start ecosystem` runs the file `ecosystem` as an app. That app starts the services and then removes itself. */
export async function startFromPm2() {
  const context = findContext();
  const { pm_id: id, PM2_HOME: pm2Home } = process.env;
  const pm2 = id && pm2Home && (await connectPm2(context.home, pm2Home));
  if (!pm2) process.exit(reportFailure(new Refusal(runningTexts[context.language].onlyUnderPm2)));
  try {
    await pm2.start(claimHomeAndListServices(context, await pm2.environmentOf(Number(id))));
  } catch (error) {
    reportFailure(error);
  }
  // pm2 sends SIGINT to this process before it replies. A normal exit releases the pid lock.
  process.on('SIGINT', () => process.exit(0));
  await pm2.remove(Number(id));
}
