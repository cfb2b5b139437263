import { Option } from 'commander';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { Verb } from '../../shared/cli-kit/verb.ts';
import { runJoin } from './run.ts';
import { joinTexts } from './texts.ts';

export const defineVerb: Verb = (command, context) => {
  const { help } = joinTexts[context.language];
  const flagHelp = initTexts[context.language].flags;
  command
    .argument('<destination>', help.destination)
    .requiredOption('--code <code>', help.code)
    .option('--authorize', help.authorize)
    .addOption(new Option('--use-my-key', help.useMyKey).conflicts('authorize'))
    .option('--workspace <path>', flagHelp.workspace)
    .option('--agent <preset>', flagHelp.agent)
    .option('--install', flagHelp.install)
    .option('--sandbox', flagHelp.sandbox)
    .option('--no-sandbox', flagHelp.noSandbox)
    .option('-y, --yes', help.yes)
    .examples(
      'caraka join me@server --code CODE',
      'caraka join server --code CODE --authorize --workspace ~/dev/shop -y',
    )
    .action((destination, flags) => runJoin(context, destination, flags));
};
