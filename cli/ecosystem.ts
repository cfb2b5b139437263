// Starting under the user's own pm2: `pm2 start ecosystem.config.cjs` and `pm2 start ecosystem`.

import { findHome } from '../shared/base/home.ts';
import { type Context, Refusal } from '../shared/cli-kit/verb.ts';
import { servicesFor } from '../shared/config/changes.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { readBridge } from '../shared/runtime/bridge.ts';
import { readStatuses } from '../shared/runtime/status.ts';
import { checkConfig } from './bridge/check.ts';
import { claimHome } from './bridge/claim.ts';
import { connectPm2 } from './bridge/pm2.ts';
import { pm2AppsFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { reportFailure } from './failure.ts';

const PID_LOCK_HOLD_MS = 2000;

function findContext(): Context {
  const home = findHome();
  return { home, language: findLanguage(home) };
}

function claimHomeAndListServices(context: Context, environment?: NodeJS.ProcessEnv) {
  const services = servicesFor(checkConfig(context));
  const releaseLock = claimHome(context, environment);
  // Hold the pid lock briefly, to block a second start. Once the lock is released, the services' status files show that
  // a bridge is running.
  setTimeout(releaseLock, PID_LOCK_HOLD_MS).unref();
  return services;
}

/**
 * Returns the service names for ecosystem.config.cjs. `pm2 stop` and other tools load that file too, so the home's pid
 * lock is taken only when pm2 is about to start the services.
 */
function servicesToList(context: Context) {
  const { home } = context;
  const argvIncludesAny = (...verbs: string[]) => verbs.some((verb) => process.argv.includes(verb));
  if (argvIncludesAny('stop', 'delete', 'del')) return readStatuses(home).map(({ name }) => name);
  const { running: isBridgeRunning, host } = readBridge(home);
  const isReadByPm2 = process.env.PM2_USAGE || process.env.PM2_PROGRAMMATIC;
  if (!isReadByPm2 || (isBridgeRunning && !host && !argvIncludesAny('start'))) return servicesFor(checkConfig(context));
  return claimHomeAndListServices(context);
}

export function listApps() {
  try {
    const context = findContext();
    return pm2AppsFor(context.home, servicesToList(context));
  } catch (error) {
    process.exit(reportFailure(error));
  }
}

/**
 * Handles `pm2 start ecosystem`, which makes pm2 run the script `ecosystem` as an app. Starts the real services, and
 * then removes that app from pm2.
 */
export async function startFromPm2() {
  const context = findContext();
  const { pm_id: pm2AppId, PM2_HOME: pm2Home } = process.env;
  const pm2 = pm2AppId && pm2Home && (await connectPm2(context.home, pm2Home));
  if (!pm2) process.exit(reportFailure(new Refusal(runningTexts[context.language].onlyUnderPm2)));
  try {
    await pm2.start(claimHomeAndListServices(context, await pm2.environmentOf(Number(pm2AppId))));
  } catch (error) {
    reportFailure(error);
  }
  // Removing this app makes pm2 send it SIGINT. Exit normally on that signal, so that the pid lock is released.
  process.on('SIGINT', () => process.exit(0));
  await pm2.remove(Number(pm2AppId));
}
