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
import { CORE_SERVICES, isChannel, LEAN_FLAGS, servicesFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { waitForStartup, waitUntil } from './bridge/wait.ts';

/** Whether no task could run after these failures: a core service has failed, or every channel has. */
function isFatal(services: string[], failed: string[]) {
  const channels = services.filter(isChannel);
  const lostEveryChannel = channels.length > 0 && channels.every((name) => failed.includes(name));
  return lostEveryChannel || CORE_SERVICES.some((name) => failed.includes(name));
}

async function runInForeground(context: Context, services: string[]) {
  const texts = runningTexts[context.language];
  /** Whether each service first became `ready` or `failed`. */
  const firstOutcomes = new Map<string, Status['state']>();
  const failedServices = () => [...firstOutcomes].flatMap(([name, state]) => (state === 'failed' ? name : []));
  let abort = () => {};
  const fatal = new Promise<'fatal'>((resolve) => {
    abort = () => resolve('fatal');
  });
  let stopping = false;

  function onStatus(status: Status) {
    const { name, state } = status;
    if (stopping) return;
    // A first start is no news, and the problem of a service that is pausing was printed when it crashed.
    if (state === 'starting' && (status.restarts === 0 || status.problem)) return;
    printServiceState(context.language, { ...status, state: state === 'crashed' ? 'restarting' : state });
    if (state === 'failed' && firstOutcomes.has(name)) printError(expandCommands(texts.fixAndStart(name)));
    if (firstOutcomes.has(name) || (state !== 'ready' && state !== 'failed')) return;
    firstOutcomes.set(name, state);
    if (isFatal(services, failedServices())) abort();
    else if (firstOutcomes.size === services.length) print(paint('bold', texts.inForeground));
  }

  // The bridge must keep running when its terminal, or a pipe that reads its output, is closed.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  const signalled = stopSignal();
  const stop = await hostServices(context, services, {
    onStatus,
    onOutput: (service, text) => printError(`${service}: ${escapeControls(text.trimEnd())}`),
  });
  if (!services.some(isChannel)) print(expandCommands(texts.noChannel));
  const reason = await Promise.race([signalled, fatal]);
  stopping = true;
  await stop();
  if (reason === 'fatal') process.exitCode = EXIT_SETUP;
  else print(`${process.stdout.isTTY ? '\r' : ''}${texts.stopped}`);
}

/** Runs `caraka start` as a detached child, and reports how its start went. */
async function runDetached(context: Context, services: string[]) {
  const { home, language } = context;
  const since = Date.now();
  const host = spawn(process.execPath, [...LEAN_FLAGS, join(packageRoot(), 'dist', 'caraka.cjs'), 'start'], {
    cwd: home.root,
    env: { ...process.env, CARAKA_HOME: home.root },
    detached: true,
    // A host that cannot write a file can still say why through a pipe.
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let hostErrors = '';
  host.stderr.setEncoding('utf8').on('data', (text) => {
    hostErrors += text;
  });
  const hostExited = () => host.stderr.readableEnded && (host.exitCode !== null || host.signalCode !== null);
  const views = await waitForStartup(home, services, since, hostExited);
  const failed = views.flatMap(({ name, state }) => (state === 'failed' ? name : []));
  const holdsPidLock = () => readBridge(home).host?.pid === host.pid;
  // If another start won the race, wait for this host to exit, so that it cannot take the home when the winner stops.
  if (isFatal(services, failed) || !holdsPidLock()) await waitUntil(6000, hostExited);
  if (!holdsPidLock()) refuseIfRunning(context);
  const texts = runningTexts[language];
  const withProblems = views.filter(({ problem }) => problem);
  printStartOutcome(language, hostExited() ? withProblems : views);
  // A service that reported its problem has just been shown. Any other cause is known only to the host.
  const cause = withProblems.length ? '' : hostErrors.trimEnd();
  if (cause && (hostExited() || process.exitCode)) printError(escapeControls(cause));
  if (!hostExited()) {
    print(paint('bold', expandCommands(texts.inBackground)));
    return;
  }
  if (cause) printError(texts.didNotStart);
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
