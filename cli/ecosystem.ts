// Starting under the user's own pm2: `pm2 start ecosystem.config.cjs` and `pm2 start ecosystem`.

import { findHome } from '../shared/base/home.ts';
import { Refusal } from '../shared/cli-kit/verb.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { readBridge } from '../shared/runtime/bridge.ts';
import { readStatuses } from '../shared/runtime/status.ts';
import { checkConfig } from './bridge/check.ts';
import { claimHome } from './bridge/claim.ts';
import { connectPm2 } from './bridge/pm2.ts';
import { appsFor, servicesFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { reportFailure } from './failure.ts';

const HANDOVER_MS = 2000;

const home = findHome();
const context = { home, language: findLanguage(home) };

function claim(environment?: NodeJS.ProcessEnv) {
  const services = servicesFor(checkConfig(context));
  // The services' own status shows that the home is taken, once they have had time to write it.
  setTimeout(claimHome(context, environment), HANDOVER_MS).unref();
  return services;
}

/** pm2 reads the config file for every command that names it, and so do other tools. Only a start claims the home. */
function servicesToList() {
  const said = (...verbs: string[]) => verbs.some((verb) => process.argv.includes(verb));
  if (said('stop', 'delete', 'del')) return readStatuses(home).map(({ name }) => name);
  const { running, host } = readBridge(home);
  const byPm2 = process.env.PM2_USAGE || process.env.PM2_PROGRAMMATIC;
  if (!byPm2 || (running && !host && !said('start'))) return servicesFor(checkConfig(context));
  return claim();
}

export function listApps() {
  try {
    return appsFor(home, servicesToList());
  } catch (error) {
    process.exit(reportFailure(error));
  }
}

/** pm2 takes a name without an extension for an app. As that app, this starts the real ones and removes itself. */
export async function startFromPm2() {
  const { pm_id: id, PM2_HOME: pm2Home } = process.env;
  const pm2 = id && pm2Home && (await connectPm2(home, pm2Home));
  if (!pm2) process.exit(reportFailure(new Refusal(runningTexts[context.language].onlyUnderPm2)));
  try {
    await pm2.start(claim(await pm2.environmentOf(Number(id))));
  } catch (error) {
    reportFailure(error);
  }
  // pm2 ends this process before it answers, and an exit gives up the host's seat.
  process.on('SIGINT', () => process.exit(0));
  await pm2.remove(Number(id));
}
