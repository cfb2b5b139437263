/**
 * WhatsApp channel: translates between the wire and either Meta's Cloud API or a device linked through Baileys.
 * Distrusts every webhook and message, and decides nothing: the gateway says who may do what. Only it uses the keys.
 * After a crash the gateway repeats what was not settled, Meta what was not answered, and a journal what Baileys took in.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { runService } from '../../shared/runtime/service.ts';
import { whatsappTexts } from './texts.ts';

void runService('channel-whatsapp', async (service) => {
  const { whatsapp, language } = service.config;
  if (!whatsapp) throw new SetupError(whatsappTexts[language].notSetUp);
  const { createChannel } = await (whatsapp.provider === 'baileys'
    ? import('./baileys/channel.ts')
    : import('./cloud/channel.ts'));
  return runChannel(service, await createChannel(service, whatsapp));
});
