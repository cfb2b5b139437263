import { InvalidArgumentError } from 'commander';
import { parseMinutes } from '../shared/base/duration.ts';
import type { Verb } from '../shared/cli-kit/verb.ts';
import { tellGateway } from './bridge/control.ts';
import { runningTexts } from './bridge/texts.ts';

export const defineVerb: Verb = (command, context) => {
  const texts = runningTexts[context.language];
  function parseDuration(text: string) {
    const minutes = parseMinutes(text);
    if (!minutes) throw new InvalidArgumentError(texts.durationExample);
    return minutes;
  }
  command
    .argument('<workspace>')
    .requiredOption('--for <duration>', texts.help.trustFor, parseDuration)
    .option('--bypass', texts.help.bypass, false)
    .examples('caraka trust shop --for 30m', 'caraka lock shop')
    .action((workspace: string, { for: minutes, bypass }) =>
      tellGateway(context, { type: 'trust', workspace: workspace.replace(/^@/, '') || workspace, minutes, bypass }),
    );
};
