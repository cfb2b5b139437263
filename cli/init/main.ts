import { Option } from 'commander';
import { EXAMPLE_CHANNEL } from '../../services/channels.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { Flags } from '../../shared/cli-kit/step.ts';
import type { Verb } from '../../shared/cli-kit/verb.ts';
import { CHANNEL_SETUPS } from './channels.ts';
import { PROVIDERS } from './memory.ts';
import { runInit } from './run.ts';

export const define: Verb = (command, context) => {
  const t = initTexts[context.language].flags;
  const channelNames: string[] = CHANNEL_SETUPS.map(({ name }) => name);
  command
    .argument('[channel]', channelNames.join(', '))
    .option('--workspace <path>', t.workspace)
    .option('--agent <preset>', t.agent)
    .option('--install', t.install)
    .option('--no-install', t.noInstall)
    .addOption(new Option('--language <code>', t.language).choices(['en', 'id']))
    .addOption(new Option('--memory <provider>', t.memory).choices(PROVIDERS))
    .option('--memory-endpoint <url>', t.memoryEndpoint)
    .option('--token-file <path>', t.tokenFile)
    .option('--allow-from <id>', t.allowFrom, (ids, earlierIds: string[] = []) => [...earlierIds, ...ids.split(',')])
    .option('--api-root <url>', t.apiRoot)
    .option('--proxy <url>', t.proxy)
    .option('--no-input', t.noInput)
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
      if (flags.token) command.error(t.noToken);
      if (channel && !channelNames.includes(channel)) command.error(t.noSuchChannel(channelNames.join(', ')));
      await runInit(context, flags, channel);
    });
};
