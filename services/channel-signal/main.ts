/**
 * Signal channel: translates between the wire and the user's own signal-cli, which it runs as a child process.
 * Distrusts every message, and leaves all access decisions to the gateway. No other service uses the account's keys.
 * After a crash, the gateway resends unfinished orders, Signal's server still has what signal-cli had not fetched, and
 * what it had fetched is read again from its output file.
 */
import { SetupError } from '../../shared/base/errors.ts';
import { runChannel } from '../../shared/channel-kit/run.ts';
import { settingsOf } from '../../shared/config/schema.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { linkedAccount } from './account.ts';
import { createChannel } from './channel.ts';
import { signal } from './manifest.ts';
import { signalTexts } from './texts.ts';

void runService('channel-signal', CHANNELS, (service) => {
  const texts = signalTexts[service.config.language];
  const settings = settingsOf(service.config, signal);
  if (!settings) throw new SetupError(texts.notSetUp);
  const account = linkedAccount(service.home);
  if (!account) throw new SetupError(texts.notLinked);
  const { channel, stopSignalCli } = createChannel(service, settings, account);
  const stopChannel = runChannel(service, channel);
  return async () => {
    await stopChannel();
    await stopSignalCli();
  };
});
