import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { EXIT_SETUP } from '../shared/base/errors.ts';
import { packageRoot } from '../shared/base/home.ts';
import { expandCommands } from '../shared/cli-kit/hint.ts';
import { escapeControls, paint, print, printError } from '../shared/cli-kit/output.ts';
import type { Context, Verb } from '../shared/cli-kit/verb.ts';
import { readBridge } from '../shared/runtime/bridge.ts';
import type { Status } from '../shared/runtime/status.ts';
import { checkConfig } from './bridge/check.ts';
import { refuseIfRunning } from './bridge/claim.ts';
import { printServiceState, printStartOutcome } from './bridge/describe.ts';
import { hostServices, stopSignal } from './bridge/host.ts';
import { CORE_SERVICES, isChannel, LOW_MEMORY_NODE_FLAGS, servicesFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { waitForStartup, waitUntil } from './bridge/wait.ts';

/** Whether no task could run after these failures: a core service has failed, or every channel has. */
function isFatal(services: string[], failedNames: string[]) {
  const channels = services.filter(isChannel);
  const lostEveryChannel = channels.length > 0 && channels.every((name) => failedNames.includes(name));
  return lostEveryChannel || CORE_SERVICES.some((name) => failedNames.includes(name));
}

async function runInForeground(context: Context, services: string[]) {
  const texts = runningTexts[context.language];
  /** The first outcome of each service's start, `ready` or `failed`, by service name. */
  const firstOutcomes = new Map<string, Status['state']>();
  const failedServices = () => [...firstOutcomes].flatMap(([name, state]) => (state === 'failed' ? name : []));
  let reportFatalFailure = () => {};
  const fatalFailure = new Promise<'fatal'>((resolve) => {
    reportFatalFailure = () => resolve('fatal');
  });
  let isStopping = false;

  function onStatus(status: Status) {
    const { name, state } = status;
    if (isStopping) return;
    // Do not print `starting` on a first start, or for a crashed service whose problem has been printed already.
    if (state === 'starting' && (status.restarts === 0 || status.problem)) return;
    printServiceState(context.language, { ...status, state: state === 'crashed' ? 'restarting' : state });
    if (state === 'failed' && firstOutcomes.has(name)) printError(expandCommands(texts.fixAndStart(name)));
    if (firstOutcomes.has(name) || (state !== 'ready' && state !== 'failed')) return;
    firstOutcomes.set(name, state);
    if (isFatal(services, failedServices())) reportFatalFailure();
    else if (firstOutcomes.size === services.length) print(paint('bold', texts.inForeground));
  }

  // The bridge must keep running when its terminal, or a pipe that reads its output, is closed.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  const stopRequested = stopSignal();
  const stopServices = await hostServices(context, services, {
    onStatus,
    onOutput: (service, text) => printError(`${service}: ${escapeControls(text.trimEnd())}`),
  });
  if (!services.some(isChannel)) print(expandCommands(texts.noChannel));
  const reason = await Promise.race([stopRequested, fatalFailure]);
  isStopping = true;
  await stopServices();
  if (reason === 'fatal') process.exitCode = EXIT_SETUP;
  else print(`${process.stdout.isTTY ? '\r' : ''}${texts.stopped}`);
}

/** Runs `caraka start` as a detached child, and reports how its start went. */
async function runDetached(context: Context, services: string[]) {
  const { home, language } = context;
  const startedAt = Date.now();
  const host = spawn(process.execPath, [...LOW_MEMORY_NODE_FLAGS, join(packageRoot(), 'dist', 'caraka.cjs'), 'start'], {
    cwd: home.root,
    env: { ...process.env, CARAKA_HOME: home.root },
    detached: true,
    // Pipe the host's stderr, so that it can report an error even if it cannot write its log file.
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let hostErrors = '';
  host.stderr.setEncoding('utf8').on('data', (text) => {
    hostErrors += text;
  });
  const hostExited = () => host.stderr.readableEnded && (host.exitCode !== null || host.signalCode !== null);
  const serviceViews = await waitForStartup(home, services, startedAt, hostExited);
  const failedNames = serviceViews.flatMap(({ name, state }) => (state === 'failed' ? name : []));
  const holdsPidLock = () => readBridge(home).host?.pid === host.pid;
  // If a concurrent `caraka start` took the pid lock, wait for our child to exit. Otherwise the child could take the
  // lock later, when the other bridge stops.
  if (isFatal(services, failedNames) || !holdsPidLock()) await waitUntil(6000, hostExited);
  if (!holdsPidLock()) refuseIfRunning(context);
  const texts = runningTexts[language];
  const servicesWithProblems = serviceViews.filter(({ problem }) => problem);
  printStartOutcome(language, hostExited() ? servicesWithProblems : serviceViews);
  // The services' own problems were printed above. If there were none, the host's stderr explains the failure.
  const hostErrorText = servicesWithProblems.length ? '' : hostErrors.trimEnd();
  if (hostErrorText && (hostExited() || process.exitCode)) printError(escapeControls(hostErrorText));
  if (!hostExited()) {
    print(paint('bold', expandCommands(texts.inBackground)));
    return;
  }
  if (hostErrorText) printError(texts.didNotStart);
  else if (host.signalCode) printError(`${texts.didNotStart} ${texts.killed(host.signalCode)}`);
  else printError(`${texts.didNotStart} ${expandCommands(texts.seeLogs)}`);
  process.exitCode = host.exitCode || 1;
}

export async function start(context: Context, { detach = false } = {}) {
  const services = servicesFor(checkConfig(context));
  // Services whose pm2 has just been killed are about to exit, so wait for them rather than refuse to start.
  await waitUntil(3000, () => !readBridge(context.home).orphaned);
  refuseIfRunning(context);
  if (detach) await runDetached(context, services);
  else await runInForeground(context, services);
}

export const define: Verb = (command, context) =>
  command
    .option('-d, --detach', runningTexts[context.language].help.detach)
    .examples('caraka start', 'caraka start --detach')
    .action((options) => start(context, options));
