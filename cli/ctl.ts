import { EXAMPLE_CHANNEL } from '../services/channels.ts';
import { cliTexts } from '../shared/cli-kit/texts.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { follow, restart, start, stop } from './bridge/services.ts';
import { runningTexts } from './bridge/texts.ts';
import { defineVerb as defineLogs } from './logs.ts';
import { defineVerb as defineStatus } from './status.ts';
import { stop as stopEverything } from './stop.ts';

export const defineVerb: Verb = (command, context) => {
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
    .action((service) => restart(context, service === undefined ? undefined : [service]));
  command.command('follow <services...>', { hidden: true }).action((services) => follow(context, services));
  defineLogs(command.command('logs').description(help.logs), context);
  command.examples('caraka ctl restart', `caraka ctl stop channel-${EXAMPLE_CHANNEL}`, 'caraka ctl logs gateway -f');
};
