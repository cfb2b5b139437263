import { print } from '../shared/cli-kit/output.ts';
import type { Context, Verb } from '../shared/cli-kit/verb.ts';
import { stopBridge } from './bridge/stop.ts';
import { runningTexts } from './bridge/texts.ts';

export async function stop({ home, language }: Context) {
  print((await stopBridge(home)) ? runningTexts[language].stopped : runningTexts[language].wasNotRunning);
}

export const defineVerb: Verb = (command, context) => command.examples('caraka stop').action(() => stop(context));
