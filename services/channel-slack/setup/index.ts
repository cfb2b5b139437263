// `caraka init` and `caraka doctor` load this file for every user, so the set-up itself is loaded only when it runs.
import { Option } from 'commander';
import type { ChannelSetup } from '../../../shared/cli-kit/step.ts';
import { slack } from '../manifest.ts';
import { initSlackTexts } from './texts.ts';

export const slackSetup: ChannelSetup = {
  ...slack,
  flags: (language) => [new Option('--app-token-file <path>', initSlackTexts[language].appToken.flag)],
  connect: async (setup) => (await import('./connect.ts')).connect(setup),
};
