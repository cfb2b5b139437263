// `caraka init signal`: finds signal-cli, links it to an account, and pairs. `caraka doctor` runs it as a check.
import { SetupError } from '../../../shared/base/errors.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { addSenders, sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { installationOf } from '../account.ts';
import { signal } from '../manifest.ts';
import { obtainAccount } from './link.ts';
import { pairSender } from './pairing.ts';
import { findSignalCli } from './program.ts';
import { initSignalTexts } from './texts.ts';

export async function connect(setup: Setup): Promise<ChannelSetupResult> {
  const { home, language, flags, dialog, config } = setup;
  const texts = initSignalTexts[language];
  const earlierSenders = sendersOf(config, signal.name);
  const senders = parseSetting('--allow-from', flags.allowFrom, signal.settings.shape.allowFrom, language);
  const areSendersGiven = senders.length > 0 || flags.noteToSelf;
  if (!areSendersGiven && !earlierSenders.length && !dialog.interactive) throw new SetupError(texts.needsSender);

  const program = await findSignalCli(setup);
  const installation = installationOf(home, program, config.proxy);
  const account = await obtainAccount(setup, installation);
  if (flags.noteToSelf) senders.unshift(account.uuid);
  if (!areSendersGiven && (!earlierSenders.length || (await dialog.confirm(texts.pairAnother, { initial: false }))))
    senders.push(await pairSender(setup, installation, account));

  return {
    edit(edit) {
      for (const key of ['program', 'javaHome'] as const) {
        const value = program[key];
        if (value && value !== settingsOf(config, signal)?.[key]) edit.set([signal.name, key], value);
      }
      addSenders(setup, edit, signal.name, senders);
    },
    next: (senders[0] ?? earlierSenders[0]) === account.uuid ? texts.nextInNoteToSelf : texts.next(account.number),
  };
}
