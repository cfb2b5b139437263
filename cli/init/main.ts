import { Option } from 'commander';
import { EXAMPLE_CHANNEL } from '../../services/channels.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { Flags } from '../../shared/cli-kit/step.ts';
import type { Verb } from '../../shared/cli-kit/verb.ts';
import { CHANNEL_SETUPS } from './channels.ts';
import { MEMORY_PROVIDERS } from './memory.ts';
import { defineInitReview } from './review/main.ts';
import { runInit } from './run.ts';

export const defineVerb: Verb = (command, context) => {
  const texts = initTexts[context.language].flags;
  const channelNames: string[] = CHANNEL_SETUPS.map(({ name }) => name);
  command
    .argument('[channel]', channelNames.join(', '))
    .option('--workspace <path>', texts.workspace)
    .option('--no-workspace', texts.noWorkspace)
    .option('--agent <preset>', texts.agent)
    .option('--install', texts.install)
    .option('--no-install', texts.noInstall)
    .option('--sandbox', texts.sandbox)
    .option('--no-sandbox', texts.noSandbox)
    .addOption(new Option('--language <code>', texts.language).choices(['en', 'id']))
    .addOption(new Option('--memory <provider>', texts.memory).choices(MEMORY_PROVIDERS))
    .option('--memory-endpoint <url>', texts.memoryEndpoint)
    .option('--token-file <path>', texts.tokenFile)
    .option('--allow-from <id>', texts.allowFrom, (ids, earlierIds: string[] = []) => [
      ...earlierIds,
      ...ids.split(','),
    ])
    .option('--api-root <url>', texts.apiRoot)
    .option('--proxy <url>', texts.proxy)
    .option('--no-input', texts.noInput)
    .addOption(new Option('--before-start').hideHelp())
    // `--token` is declared only so that we can refuse it. Commander's "unknown option" error would print the token.
    .addOption(new Option('--token [value]').hideHelp());
  for (const option of CHANNEL_SETUPS.flatMap((channel) => channel.flags?.(context.language) ?? []))
    command.addOption(option);
  command
    .examples(
      'caraka init',
      'caraka init --workspace ~/dev/blog',
      `caraka init ${EXAMPLE_CHANNEL} --workspace . --token-file bot.token --allow-from 88123456 --install`,
    )
    .action(async (channel: string | undefined, flags: Flags) => {
      if (flags.token) command.error(texts.noToken);
      if (channel && !channelNames.includes(channel)) command.error(texts.noSuchChannel(channelNames.join(', ')));
      await runInit(context, flags, channel);
    });
  defineInitReview(command, context);
};
