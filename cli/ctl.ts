import { EXAMPLE_CHANNEL } from '../services/channels.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import { type Context, pickService, Refusal, type Verb } from '../shared/cli-kit/verb.ts';
import { readBridge, viewOf } from '../shared/runtime/bridge.ts';
import { pidLockHolder } from '../shared/runtime/pid-lock.ts';
import { checkConfig } from './bridge/check.ts';
import { printServiceState, printStartOutcome } from './bridge/describe.ts';
import { connectPm2 } from './bridge/pm2.ts';
import { CORE_SERVICES, servicesFor } from './bridge/processes.ts';
import { runningTexts } from './bridge/texts.ts';
import { waitForStartup } from './bridge/wait.ts';
import { define as defineLogs } from './logs.ts';
import { define as defineStatus } from './status.ts';
import { stop as stopEverything } from './stop.ts';

async function findPm2({ home, language }: Context) {
  const { pm2Home } = readBridge(home);
  const pm2 = pm2Home && (await connectPm2(home, pm2Home));
  if (!pm2) throw new Refusal(runningTexts[language].notRunning);
  return pm2;
}

/** The config's services, or only the core ones if a terminal chat started this bridge for itself. */
function wantedServices(context: Context) {
  const services = servicesFor(checkConfig(context));
  const chat = pidLockHolder(context.home, 'chat');
  return chat && chat.pid === pidLockHolder(context.home, 'host')?.pid ? CORE_SERVICES : services;
}

async function stop(context: Context, typed: string) {
  const pm2 = await findPm2(context);
  const known = readBridge(context.home).statuses.map(({ name }) => name);
  const name = pickService(context, typed, known);
  await pm2.stop([name]);
  printServiceState(context.language, { name, state: 'stopped' });
}

/** Checks the config before it stops anything. Without a name, it stops all services and starts those in the config. */
async function restart(context: Context, typed?: string) {
  const wanted = wantedServices(context);
  const chosen = typed === undefined ? undefined : [pickService(context, typed, wanted)];
  const pm2 = await findPm2(context);
  await pm2.stop(chosen);
  const since = Date.now();
  await pm2.start(chosen ?? wanted);
  printStartOutcome(context.language, await waitForStartup(context.home, chosen ?? wanted, since));
}

async function start(context: Context, typed: string) {
  const service = viewOf(readBridge(context.home), pickService(context, typed, wantedServices(context)));
  if (service.pid && service.state !== 'restarting') printServiceState(context.language, service);
  else await restart(context, typed);
}

export const define: Verb = (command, context) => {
  const { language } = context;
  const { help } = runningTexts[language];
  defineStatus(command.command('status').description(cliTexts[language].verbs.status), context);
  command
    .command('stop [service]')
    .description(help.stop)
    .examples(`caraka ctl stop ${EXAMPLE_CHANNEL}`)
    .action((service) => (service === undefined ? stopEverything(context) : stop(context, service)));
  command
    .command('start <service>')
    .description(help.start)
    .examples(`caraka ctl start ${EXAMPLE_CHANNEL}`)
    .action((service) => start(context, service));
  command
    .command('restart [service]')
    .description(help.restart)
    .examples('caraka ctl restart')
    .action((service) => restart(context, service));
  defineLogs(command.command('logs').description(help.logs), context);
  command.examples('caraka ctl restart', `caraka ctl stop channel-${EXAMPLE_CHANNEL}`, 'caraka ctl logs gateway -f');
};
