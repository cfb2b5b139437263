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

/** Whether these failures leave nothing that could carry a task. */
function isHopeless(services: string[], failed: string[]) {
  const channels = services.filter(isChannel);
  const lostEveryChannel = channels.length > 0 && channels.every((name) => failed.includes(name));
  return lostEveryChannel || CORE_SERVICES.some((name) => failed.includes(name));
}

async function runInForeground(context: Context, services: string[]) {
  const texts = runningTexts[context.language];
  const firstOutcomes = new Map<string, Status['state']>();
  const named = (wanted: string) => [...firstOutcomes].flatMap(([name, state]) => (state === wanted ? name : []));
  let giveUp = () => {};
  const hopeless = new Promise<'hopeless'>((resolve) => {
    giveUp = () => resolve('hopeless');
  });
  let stopping = false;

  function onStatus(status: Status) {
    const { name, state } = status;
    if (stopping || (state === 'starting' && (status.restarts === 0 || status.problem))) return;
    printServiceState(context.language, { ...status, state: state === 'crashed' ? 'restarting' : state });
    if (state === 'failed' && firstOutcomes.has(name)) printError(expandCommands(texts.mendAndStart(name)));
    if (firstOutcomes.has(name) || (state !== 'ready' && state !== 'failed')) return;
    firstOutcomes.set(name, state);
    if (isHopeless(services, named('failed'))) giveUp();
    else if (firstOutcomes.size === services.length) print(paint('bold', texts.inForeground));
  }

  // The bridge outlives a reader of its output, and a terminal that has gone.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  const signalled = stopSignal();
  const stop = await hostServices(context, services, {
    onStatus,
    onOutput: (service, text) => printError(`${service}: ${escapeControls(text.trimEnd())}`),
  });
  if (!services.some(isChannel)) print(expandCommands(texts.noChannel));
  const reason = await Promise.race([signalled, hopeless]);
  stopping = true;
  await stop();
  if (reason === 'hopeless') process.exitCode = EXIT_SETUP;
  else print(`${process.stdout.isTTY ? '\r' : ''}${texts.stopped}`);
}

/** The same foreground start, in a session of its own. */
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
  let complaints = '';
  host.stderr.setEncoding('utf8').on('data', (text) => {
    complaints += text;
  });
  const ended = () => host.stderr.readableEnded && (host.exitCode !== null || host.signalCode !== null);
  const views = await waitForStartup(home, services, since, ended);
  const failed = views.flatMap(({ name, state }) => (state === 'failed' ? name : []));
  const holdsHome = () => readBridge(home).host?.pid === host.pid;
  // If another start won the race, this one's host must be gone before it could take over from the winner.
  if (isHopeless(services, failed) || !holdsHome()) await waitUntil(6000, ended);
  if (!holdsHome()) refuseIfRunning(context);
  const texts = runningTexts[language];
  const troubled = views.filter(({ problem }) => problem);
  printStartOutcome(language, ended() ? troubled : views);
  // A service that reported its problem has just been shown. Any other cause is known only to the host.
  const cause = troubled.length ? '' : complaints.trimEnd();
  if (cause && (ended() || process.exitCode)) printError(escapeControls(cause));
  if (!ended()) return print(paint('bold', expandCommands(texts.inBackground)));
  if (cause) printError(texts.didNotStart);
  else if (host.signalCode) printError(`${texts.didNotStart} ${texts.killed(host.signalCode)}`);
  else printError(`${texts.didNotStart} ${expandCommands(texts.seeLogs)}`);
  process.exitCode = host.exitCode || 1;
}

export async function start(context: Context, { detach = false } = {}) {
  const services = servicesFor(checkConfig(context));
  // Services whose pm2 was just killed are already on their way out.
  await waitUntil(3000, () => !readBridge(context.home).orphaned);
  refuseIfRunning(context);
  await (detach ? runDetached : runInForeground)(context, services);
}

export const define: Verb = (command, context) =>
  command
    .option('-d, --detach', runningTexts[context.language].help.detach)
    .examples('caraka start', 'caraka start --detach')
    .action((options) => start(context, options));
