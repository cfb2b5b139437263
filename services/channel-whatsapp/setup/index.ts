import { Option } from 'commander';
import { SetupError } from '../../../shared/base/errors.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import type { ChannelSetup, Connection, Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { openContacts } from '../contacts.ts';
import { whatsapp } from '../manifest.ts';
import { diagnose } from './diagnose.ts';
import { initWhatsAppTexts } from './texts.ts';

const settings = whatsapp.settings.shape;

async function chooseProvider({ language, flags, dialog, config }: Setup) {
  const t = initWhatsAppTexts[language];
  const current = settingsOf(config, whatsapp)?.provider;
  if (flags.provider === 'cloud-api') return flags.provider;
  if (!flags.provider && !current && !dialog.interactive) throw new SetupError(`${t.risk}\n${t.needsProvider}`);
  if (dialog.interactive || (flags.provider ?? current) === 'baileys') dialog.warn(t.risk);
  const choices = settings.provider.options.map((value) => ({ value, ...t.providers[value] }));
  const provider = flags.provider ? 'baileys' : await dialog.choose(t.which, choices, current ?? 'cloud-api');
  if (provider === 'cloud-api' || flags.acknowledgeRisk || settingsOf(config, whatsapp)?.acknowledgeRisk)
    return provider;
  if (!(await dialog.confirm(t.acceptRisk, { initial: false }))) throw new SetupError(t.riskNotAccepted);
  return provider;
}

/**
 * Whether to pair a sender by a message. Pairing is skipped if `--allow-from` names one, and optional if one exists.
 */
async function wantsPairing({ home, language, flags, dialog, config }: Setup) {
  const t = initWhatsAppTexts[language];
  const known = Boolean(settingsOf(config, whatsapp)?.allowFrom.length);
  if (flags.allowFrom) return false;
  if (known && !(await dialog.confirm(t.pairing.another, { initial: false }))) return false;
  if (!dialog.interactive) throw new SetupError(t.needsSender);
  if (isUp(home, 'channel-whatsapp')) throw new Refusal(t.pairing.bridgeRunning(commandLineFor('stop')));
  return true;
}

async function connect(setup: Setup): Promise<Connection> {
  const { home, language, flags, config } = setup;
  const provider = await chooseProvider(setup);
  const named = parseSetting('--allow-from', flags.allowFrom, settings.allowFrom.optional(), language) ?? [];
  const shouldPair = await wantsPairing(setup);
  const { connectProvider } = await (provider === 'baileys' ? import('./baileys.ts') : import('./cloud.ts'));
  const { paired, ...connection } = await connectProvider(setup, shouldPair);
  const known = settingsOf(config, whatsapp)?.allowFrom ?? [];
  // Map ids to the numbers already in `allowFrom`. A second entry for the operator would count as another person.
  const senders = new Set([...named, ...paired].map(openContacts(home, known).listedAs));
  return {
    ...connection,
    edit(edit) {
      if (provider !== settingsOf(config, whatsapp)?.provider) edit.set(['whatsapp', 'provider'], provider);
      for (const phone of senders) if (!known.includes(phone)) edit.append(['whatsapp', 'allowFrom'], phone);
      connection.edit?.(edit);
    },
  };
}

export const whatsappSetup: ChannelSetup = {
  ...whatsapp,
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
  diagnose,
};
