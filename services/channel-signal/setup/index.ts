// `caraka init` and `caraka doctor` load this file for every user, so the set-up itself is loaded only when it runs.
import { Option } from 'commander';
import type { ChannelSetup } from '../../../shared/cli-kit/step.ts';
import { linkedAccount } from '../account.ts';
import { signal } from '../manifest.ts';
import { signalTexts } from '../texts.ts';
import { initSignalTexts } from './texts.ts';

export const signalSetup: ChannelSetup = {
  ...signal,
  flags(language) {
    const texts = initSignalTexts[language].flags;
    return [
      new Option('--note-to-self', texts.noteToSelf),
      new Option('--signal-cli <path>', texts.signalCli),
      new Option('--java-home <path>', texts.javaHome),
      new Option('--link-again', texts.linkAgain),
    ];
  },
  connect: async (setup) => (await import('./connect.ts')).connect(setup),
  // With no account, `connect` would start to link one, and a check must change nothing.
  diagnose: ({ home, language }) =>
    linkedAccount(home) ? undefined : [{ status: 'fail', message: signalTexts[language].notLinked }],
};
