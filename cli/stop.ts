import { runningTexts } from './bridge/texts.ts';
import { halt } from './bridge/halt.ts';
import { print } from '../shared/cli-kit/output.ts';
import type { Context, Verb } from '../shared/cli-kit/verb.ts';

export async function stop({ home, language }: Context) {
  print((await halt(home)) ? runningTexts[language].stopped : runningTexts[language].wasNotRunning);
}

export const define: Verb = (command, context) => command.examples('caraka stop').action(() => stop(context));
