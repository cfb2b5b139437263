import type { Context, Verb } from '../shared/cli-kit/verb.ts';
import { createPm2Thread } from './bridge/create-pm2-thread.ts';
import { runningTexts } from './bridge/texts.ts';

export async function start(context: Context, { detach = false } = {}) {
  // Loading pm2 is the longest part of a start, so its thread begins before the rest of this command is even loaded.
  const pm2Thread = detach ? undefined : createPm2Thread(context.home);
  await (await import('./bridge/start.ts')).startBridge(context, pm2Thread);
}

export const defineVerb: Verb = (command, context) =>
  command
    .option('-d, --detach', runningTexts[context.language].help.detach)
    .examples('caraka start', 'caraka start --detach')
    .action((options) => start(context, options));
