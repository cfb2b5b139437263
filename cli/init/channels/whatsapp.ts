import { Option } from 'commander';
import { channels } from '../../../shared/config/schema.ts';
import { SetupError } from '../../../shared/errors.ts';
import { initWhatsAppTexts } from '../../../shared/texts/init-whatsapp.ts';
import { checked } from '../flags.ts';
import type { ChannelSetup, Connection, Setup } from '../step.ts';

const settings = channels.whatsapp.unwrap().shape;

async function chooseProvider({ language, flags, dialog, config }: Setup) {
  const t = initWhatsAppTexts[language];
  const current = config.whatsapp?.provider;
  if (flags.provider === 'cloud-api') return flags.provider;
  if (!flags.provider && !current && !dialog.interactive) throw new SetupError(`${t.risk}\n${t.needsProvider}`);
  if (dialog.interactive || (flags.provider ?? current) === 'baileys') dialog.warn(t.risk);
  const choices = settings.provider.options.map((value) => ({ value, ...t.providers[value] }));
  const provider = flags.provider ? 'baileys' : await dialog.choose(t.which, choices, current ?? 'cloud-api');
  if (provider === 'cloud-api' || flags.acknowledgeRisk || config.whatsapp?.acknowledgeRisk) return provider;
  if (!(await dialog.confirm(t.acceptRisk, { initial: false }))) throw new SetupError(t.riskNotAccepted);
  return provider;
}

/** The numbers to add to those that are allowed. */
async function chooseSenders({ language, flags, dialog, config }: Setup) {
  const t = initWhatsAppTexts[language];
  const known = config.whatsapp?.allowFrom ?? [];
  if (!flags.allowFrom && known.length) return [];
  if (!flags.allowFrom && !dialog.interactive) throw new SetupError(t.needsSender);
  const given = flags.allowFrom
    ? checked('--allow-from', flags.allowFrom, settings.allowFrom, language)
    : await dialog.ask(t.yourNumber, (typed) => checked(t.number, [typed], settings.allowFrom, language));
  return [...new Set(given)].filter((phone) => !known.includes(phone));
}

async function connect(setup: Setup): Promise<Connection> {
  const provider = await chooseProvider(setup);
  const senders = await chooseSenders(setup);
  const { connectProvider } = await (provider === 'baileys'
    ? import('./whatsapp-baileys.ts')
    : import('./whatsapp-cloud.ts'));
  const connection = await connectProvider(setup);
  return {
    ...connection,
    edit(edit) {
      if (provider !== setup.config.whatsapp?.provider) edit.set(['whatsapp', 'provider'], provider);
      for (const phone of senders) edit.append(['whatsapp', 'allowFrom'], phone);
      connection.edit?.(edit);
    },
  };
}

export const whatsapp: ChannelSetup = {
  name: 'whatsapp',
  title: 'WhatsApp',
  flags(language) {
    const t = initWhatsAppTexts[language].flags;
    return [
      new Option('--provider <name>', t.provider).choices(settings.provider.options),
      new Option('--phone-number-id <id>', t.phoneNumberId),
      new Option('--app-secret-file <path>', t.appSecretFile),
      new Option('--expose-webhook <address>', t.exposeWebhook),
      new Option('--acknowledge-risk', t.acknowledgeRisk),
      new Option('--link-phone <number>', t.linkPhone),
      new Option('--relink', t.relink),
    ];
  },
  connect,
};
