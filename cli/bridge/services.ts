// Stops, starts and restarts the services of a running bridge.
import { CHANNELS } from '../../services/channels.ts';
import { type Context, pickService, Refusal } from '../../shared/cli-kit/verb.ts';
import { loadAppliedConfig } from '../../shared/config/applied.ts';
import { servicesFor, settingsDigestOf } from '../../shared/config/changes.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { pidLockHolder, takePidLock } from '../../shared/runtime/pid-lock.ts';
import { removeAppliedConfig } from '../../shared/runtime/shared-files.ts';
import { checkConfig } from './check.ts';
import { printServiceState, printStartOutcome } from './describe.ts';
import { connectPm2 } from './pm2.ts';
import { CORE_SERVICES } from './processes.ts';
import { runningTexts } from './texts.ts';
import { waitForStartup, waitUntil } from './wait.ts';

const RESTART_LOCK_TIMEOUT_MS = 30_000;

/** Waits until no other command is restarting services. The lock is released when this process exits. */
const waitForRestartLock = ({ home }: Context) =>
  waitUntil(RESTART_LOCK_TIMEOUT_MS, () => Boolean(takePidLock(home, 'ctl')));

async function connectToRunningPm2({ home, language }: Context) {
  const { pm2Home } = readBridge(home);
  const pm2 = pm2Home && (await connectPm2(home, pm2Home));
  if (!pm2) throw new Refusal(runningTexts[language].notRunning);
  return pm2;
}

/**
 * Returns the services that this bridge should run: all that the config needs, or only the gateway and the runner if
 * `caraka chat` started the bridge.
 */
function servicesToRun(context: Context, config = checkConfig(context)) {
  const services = servicesFor(config);
  const chatProcess = pidLockHolder(context.home, 'chat');
  return chatProcess && chatProcess.pid === pidLockHolder(context.home, 'host')?.pid ? CORE_SERVICES : services;
}

export async function stop(context: Context, serviceArgument: string) {
  const pm2 = await connectToRunningPm2(context);
  const knownServices = readBridge(context.home).statuses.map(({ name }) => name);
  const serviceName = pickService(context, serviceArgument, knownServices);
  await pm2.stop([serviceName]);
  printServiceState(context.language, { name: serviceName, state: 'stopped' });
}

/** Restarts the named services, or all if none is named. The config is checked first, so a broken config stops nothing. */
export async function restart(context: Context, serviceArguments?: string[]) {
  const allServices = servicesToRun(context);
  const selectedServices = serviceArguments?.map((name) => pickService(context, name, allServices));
  const pm2 = await connectToRunningPm2(context);
  await waitForRestartLock(context);
  await pm2.stop(selectedServices);
  // Without the applied config, every service starts from config.yaml, so none needs a second restart to pick it up.
  if (!selectedServices) removeAppliedConfig(context.home);
  const restartedAt = Date.now();
  await pm2.start(selectedServices ?? allServices);
  printStartOutcome(context.language, await waitForStartup(context.home, selectedServices ?? allServices, restartedAt));
}

/** Starts, stops or restarts the named services so that they match the applied config. The runner calls this. */
export async function follow(context: Context, services: string[]) {
  const { home } = context;
  const pm2 = await connectToRunningPm2(context);
  await waitForRestartLock(context);
  const { config } = loadAppliedConfig(home, CHANNELS);
  const { alive } = readBridge(home);
  const isUpToDate = (service: string) =>
    alive.some(
      ({ name, settingsDigest }) =>
        name === service && settingsDigest && settingsDigest === settingsDigestOf(config, name),
    );
  const outdatedServices = services.filter((service) => !isUpToDate(service));
  await pm2.stop(outdatedServices);
  const neededServices = servicesToRun(context, config).filter((service) => outdatedServices.includes(service));
  // Caraka may have been stopped meanwhile.
  if (!neededServices.length || !readBridge(home).running) return;
  const startedAt = Date.now();
  await pm2.start(neededServices);
  await waitForStartup(home, neededServices, startedAt);
}

export async function start(context: Context, serviceArgument: string) {
  const service = serviceViewOf(
    readBridge(context.home),
    pickService(context, serviceArgument, servicesToRun(context)),
  );
  if (service.pid && service.state !== 'restarting') printServiceState(context.language, service);
  else await restart(context, [serviceArgument]);
}
