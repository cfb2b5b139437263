// `caraka chat`: lets the user chat in this terminal. It connects to the gateway like any other channel.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { version } from '../../package.json';
import { CHANNELS } from '../../services/channels.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { runChannel } from '../../shared/channel-kit/run.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, paint, printError } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { loadConfig } from '../../shared/config/load.ts';
import type { Config } from '../../shared/config/schema.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { pidLockHolder, takePidLock } from '../../shared/runtime/pid-lock.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { checkConfig } from '../bridge/check.ts';
import { hostServices, waitForStopSignal } from '../bridge/host.ts';
import { CORE_SERVICES } from '../bridge/processes.ts';
import { waitForStartup } from '../bridge/wait.ts';
import * as look from './look.ts';
import { createKeyboardChat } from './prompt.ts';
import { createScriptedChat } from './script.ts';
import { terminalTexts } from './texts.ts';
import { prepareTrial } from './trial.ts';

const SERVICE_POLL_MS = 1000;
/** How long a service may be down before the chat ends. It leaves time for `caraka ctl restart`. */
const MAX_DOWNTIME_MS = 6000;
const REJECT_REQUESTS_TIMEOUT_MS = 1000;

function printGreeting({ language }: Context, { workspaces }: Config, isInteractive: boolean, note?: string) {
  const texts = terminalTexts[language];
  const workspaceLines = workspaces.map(({ slug, agent, path }) => {
    const folder = path.startsWith(`${homedir()}/`) ? path.replace(homedir(), '~') : path;
    return look.indentText(`${paint('cyan', `@${slug}`)}  ${escapeControls(texts.place(agent, folder))}`);
  });
  const title = look.indentText(`${paint(['bold', 'red'], 'Caraka')} ${paint('dim', version)}`);
  const hints = [note, isInteractive && texts.howTo].flatMap((hint) =>
    hint ? `\n${look.dimAndIndent(expandCommands(hint))}` : [],
  );
  printError(['', title, ...workspaceLines, ...hints, ''].join('\n'));
}

/** Rejects once a service that the chat needs has failed, or has been down for too long. */
export async function watchServices({ home, language }: Context): Promise<never> {
  for (let downtimeMs = 0; ; await sleep(SERVICE_POLL_MS)) {
    const bridge = readBridge(home);
    const unreadyService = CORE_SERVICES.map((name) => serviceViewOf(bridge, name)).find(
      ({ state }) => state !== 'ready',
    );
    if (unreadyService?.state === 'failed')
      throw new SetupError(`${unreadyService.name}: ${escapeControls(unreadyService.problem ?? '')}`);
    downtimeMs =
      unreadyService?.state === 'stopped' || unreadyService?.state === 'restarting' ? downtimeMs + SERVICE_POLL_MS : 0;
    if (unreadyService && downtimeMs > MAX_DOWNTIME_MS)
      throw new Refusal(terminalTexts[language].bridgeGone(unreadyService.name, unreadyService.problem));
  }
}

export async function chat(userContext: Context) {
  const trialSetup = existsSync(userContext.home.config) ? undefined : prepareTrial(userContext);
  const context = { ...userContext, home: trialSetup?.home ?? userContext.home };
  const { home, language } = context;
  const isBridgeRunning = readBridge(home).running;
  const config = isBridgeRunning ? loadConfig(home, CHANNELS) : checkConfig(context);
  prepareHome(home);
  if (!takePidLock(home, 'chat'))
    throw new Refusal(terminalTexts[language].alreadyOpen(pidLockHolder(home, 'chat')?.pid));

  const stopRequested = waitForStopSignal();
  const startedAt = Date.now();
  const stopServices = isBridgeRunning ? undefined : await hostServices(context, CORE_SERVICES);
  const isInteractive = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  printGreeting(context, config, isInteractive, trialSetup?.note);
  const { terminal, converse, close } = (isInteractive ? createKeyboardChat : createScriptedChat)(language);
  const log = openLog(home, 'channel-terminal', scrubberFor(home, CHANNELS));
  const logFailure = (error: unknown) => log.error('failed', { error });
  const stopChannel = runChannel({ name: 'channel-terminal', home, log, config, fail: logFailure }, terminal.channel);
  const servicesReady = isBridgeRunning ? Promise.resolve() : waitForStartup(home, CORE_SERVICES, startedAt);
  try {
    await Promise.race([servicesReady.then(converse), stopRequested, watchServices(context)]);
  } finally {
    close();
    await Promise.race([terminal.rejectOpenRequests(), sleep(REJECT_REQUESTS_TIMEOUT_MS)]);
    await stopServices?.(['agent-runner']);
    await stopChannel();
    await stopServices?.();
  }
}

export const defineVerb: Verb = (command, context) =>
  command.examples('caraka chat', "printf 'run the tests\\n1\\n' | caraka chat").action(() => chat(context));
