// Starts the bridge, in this process or in a detached one, and reports how its services fare.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { EXIT_SETUP } from '../../shared/base/errors.ts';
import { packageRoot } from '../../shared/base/home.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, paint, print, printError } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { servicesFor } from '../../shared/config/changes.ts';
import { readBridge } from '../../shared/runtime/bridge.ts';
import type { Status } from '../../shared/runtime/status.ts';
import { checkConfig } from './check.ts';
import { refuseIfRunning } from './claim.ts';
import { printServiceState, printStartOutcome } from './describe.ts';
import { hostServices, waitForStopSignal } from './host.ts';
import { CORE_SERVICES, isChannel, LOW_MEMORY_NODE_FLAGS } from './processes.ts';
import { runningTexts } from './texts.ts';
import { waitForStartup, waitUntil } from './wait.ts';

/**
 * Whether the failed services leave the bridge unusable: the gateway or the runner has failed, or every channel has.
 */
function isFatal(services: string[], failedNames: string[]) {
  const channels = services.filter(isChannel);
  const haveAllChannelsFailed = channels.length > 0 && channels.every((name) => failedNames.includes(name));
  return haveAllChannelsFailed || CORE_SERVICES.some((name) => failedNames.includes(name));
}

async function runInForeground(context: Context, services: string[], pm2Thread: Worker) {
  const texts = runningTexts[context.language];
  /** The first outcome of each service's start, `ready` or `failed`, by service name. */
  const firstOutcomes = new Map<string, Status['state']>();
  const failedServiceNames = () => [...firstOutcomes].flatMap(([name, state]) => (state === 'failed' ? name : []));
  let reportFatalFailure = () => {};
  const fatalFailure = new Promise<'fatal'>((resolve) => {
    reportFatalFailure = () => resolve('fatal');
  });
  let isStopping = false;

  function onStatus(status: Omit<Status, 'pid'>) {
    const { name, state } = status;
    if (isStopping) return;
    // Do not print `starting` on a first start, or for a crashed service whose problem has been printed already.
    if (state === 'starting' && (status.restarts === 0 || status.problem)) return;
    printServiceState(context.language, { ...status, state: state === 'crashed' ? 'restarting' : state });
    if (state === 'failed' && firstOutcomes.has(name)) printError(expandCommands(texts.fixAndStart(name)));
    if (firstOutcomes.has(name) || (state !== 'ready' && state !== 'failed')) return;
    firstOutcomes.set(name, state);
    if (isFatal(services, failedServiceNames())) reportFatalFailure();
    else if (firstOutcomes.size === services.length) print(paint('bold', texts.inForeground));
  }

  // The bridge must keep running when its terminal, or a pipe that reads its output, is closed.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  const stopRequested = waitForStopSignal();
  const stopServices = await hostServices(context, services, pm2Thread, {
    onStatus,
    onOutput: (service, text) => printError(`${service}: ${escapeControls(text.trimEnd())}`),
  });
  if (services.includes('gateway') && !services.some(isChannel)) print(expandCommands(texts.noChannel));
  const stopReason = await Promise.race([stopRequested, fatalFailure]);
  isStopping = true;
  await stopServices();
  if (stopReason === 'fatal') process.exitCode = EXIT_SETUP;
  else print(`${process.stdout.isTTY ? '\r' : ''}${texts.stopped}`);
}

/** Runs `caraka start` as a detached child, the host of the services, and reports whether they started. */
async function runDetached(context: Context, services: string[]) {
  const { home, language } = context;
  const startedAt = Date.now();
  const hostProcess = spawn(
    process.execPath,
    [...LOW_MEMORY_NODE_FLAGS, join(packageRoot(), 'dist', 'caraka.cjs'), 'start'],
    {
      cwd: home.root,
      env: { ...process.env, CARAKA_HOME: home.root },
      detached: true,
      // Pipe the host's stderr, so that it can report an error even if it cannot write its log file.
      stdio: ['ignore', 'ignore', 'pipe'],
    },
  );
  let hostStderr = '';
  hostProcess.stderr.setEncoding('utf8').on('data', (text) => {
    hostStderr += text;
  });
  const hasHostExited = () =>
    hostProcess.stderr.readableEnded && (hostProcess.exitCode !== null || hostProcess.signalCode !== null);
  const serviceViews = await waitForStartup(home, services, startedAt, hasHostExited);
  const failedNames = serviceViews.flatMap(({ name, state }) => (state === 'failed' ? name : []));
  const holdsPidLock = () => readBridge(home).host?.pid === hostProcess.pid;
  // If the start failed, or another `caraka start` took the pid lock first, wait for the host process to exit. Left
  // running, it could take the lock later, when the other bridge stops.
  if (isFatal(services, failedNames) || !holdsPidLock()) await waitUntil(6000, hasHostExited);
  if (!holdsPidLock()) refuseIfRunning(context);
  const texts = runningTexts[language];
  const servicesWithProblems = serviceViews.filter(({ problem }) => problem);
  printStartOutcome(language, hasHostExited() ? servicesWithProblems : serviceViews);
  // Show the host's stderr only if no service has reported a problem that explains the failure.
  const hostErrorText = servicesWithProblems.length ? '' : hostStderr.trimEnd();
  if (hostErrorText && (hasHostExited() || process.exitCode)) printError(escapeControls(hostErrorText));
  if (!hasHostExited()) {
    print(paint('bold', expandCommands(texts.inBackground)));
    return;
  }
  if (hostErrorText) printError(texts.didNotStart);
  else if (hostProcess.signalCode) printError(`${texts.didNotStart} ${texts.killed(hostProcess.signalCode)}`);
  else printError(`${texts.didNotStart} ${expandCommands(texts.seeLogs)}`);
  process.exitCode = hostProcess.exitCode || 1;
}

/** Without a thread for pm2, the bridge runs in a detached process. */
export async function startBridge(context: Context, pm2Thread?: Worker) {
  const services = servicesFor(checkConfig(context));
  // If pm2 was just killed, its services are still exiting. Wait for them, rather than refuse to start.
  await waitUntil(3000, () => !readBridge(context.home).orphaned);
  refuseIfRunning(context);
  if (pm2Thread) await runInForeground(context, services, pm2Thread);
  else await runDetached(context, services);
}
