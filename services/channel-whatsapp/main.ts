/**
 * WhatsApp channel: translates between the wire and either Meta's Cloud API or a device linked through Baileys.
 * Distrusts every webhook and message, and leaves all access decisions to the gateway.
 * No other service uses the WhatsApp credentials.
 * After a crash, the gateway resends unfinished orders, Meta resends unanswered webhooks, and the messages that Baileys
 * had received are replayed from a journal.
 */
import { SetupError } from '../../shared/base/errors.ts';
import { runChannel } from '../../shared/channel-kit/run.ts';
import { settingsOf } from '../../shared/config/schema.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { whatsapp } from './manifest.ts';
import { whatsappTexts } from './texts.ts';

void runService('channel-whatsapp', CHANNELS, async (service) => {
  const { language } = service.config;
  const settings = settingsOf(service.config, whatsapp);
  if (!settings) throw new SetupError(whatsappTexts[language].notSetUp);
  const { createChannel } = await (settings.provider === 'baileys'
    ? import('./baileys/channel.ts')
    : import('./cloud/channel.ts'));
  return runChannel(service, await createChannel(service, settings));
});
