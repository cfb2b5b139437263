import { Option } from 'commander';
import { SetupError } from '../../../shared/base/errors.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { addSenders, sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetup, ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { prepareStateFolder } from '../../../shared/runtime/channel-state.ts';
import { openContacts } from '../contacts.ts';
import { whatsapp } from '../manifest.ts';
import { diagnose } from './diagnose.ts';
import { initWhatsAppTexts } from './texts.ts';

const settingSchemas = whatsapp.settings.shape;

async function chooseProvider({ language, flags, dialog, config }: Setup) {
  const texts = initWhatsAppTexts[language];
  const currentProvider = settingsOf(config, whatsapp)?.provider;
  if (flags.provider === 'cloud-api') return flags.provider;
  if (!flags.provider && !currentProvider && !dialog.interactive)
    throw new SetupError(`${texts.risk}\n${texts.needsProvider}`);
  if (dialog.interactive || (flags.provider ?? currentProvider) === 'baileys') dialog.warn(texts.risk);
  const choices = settingSchemas.provider.options.map((value) => ({ value, ...texts.providers[value] }));
  const provider = flags.provider
    ? 'baileys'
    : await dialog.choose(texts.which, choices, currentProvider ?? 'cloud-api');
  if (provider === 'cloud-api' || flags.acknowledgeRisk || settingsOf(config, whatsapp)?.acknowledgeRisk)
    return provider;
  if (!(await dialog.confirm(texts.acceptRisk, { initial: false }))) throw new SetupError(texts.riskNotAccepted);
  return provider;
}

/**
 * Whether to pair a new sender, who must then send a code. Pairing is skipped if `--allow-from` names a sender. If the
 * config already allows a sender, the user is asked.
 */
async function wantsPairing({ home, language, flags, dialog, config }: Setup) {
  const texts = initWhatsAppTexts[language];
  const hasAllowedSender = sendersOf(config, whatsapp.name).length > 0;
  if (flags.allowFrom) return false;
  if (hasAllowedSender && !(await dialog.confirm(texts.pairing.another, { initial: false }))) return false;
  if (!dialog.interactive) throw new SetupError(texts.needsSender);
  if (isUp(home, 'channel-whatsapp')) throw new Refusal(texts.pairing.bridgeRunning(commandLineFor('stop')));
  return true;
}

async function connect(setup: Setup): Promise<ChannelSetupResult> {
  const { home, language, flags, config } = setup;
  const provider = await chooseProvider(setup);
  const namedSenders =
    parseSetting('--allow-from', flags.allowFrom, settingSchemas.allowFrom.optional(), language) ?? [];
  const shouldPair = await wantsPairing(setup);
  // Pairing records who wrote, and a linked device its journal.
  if (shouldPair) prepareStateFolder(home, whatsapp);
  const { connectProvider } = await (provider === 'baileys' ? import('./baileys.ts') : import('./cloud.ts'));
  const { paired: pairedSenders, ...connection } = await connectProvider(setup, shouldPair);
  const contacts = openContacts(home, () => sendersOf(config, whatsapp.name));
  // Convert each WhatsApp id to its number in the config, if it has one. Otherwise the operator could be listed twice,
  // and would count as two people.
  const senders = [...namedSenders, ...pairedSenders].map(contacts.listedAs);
  return {
    ...connection,
    edit(edit) {
      if (provider !== settingsOf(config, whatsapp)?.provider) edit.set(['whatsapp', 'provider'], provider);
      addSenders(setup, edit, whatsapp.name, senders);
      connection.edit?.(edit);
    },
  };
}

export const whatsappSetup: ChannelSetup = {
  ...whatsapp,
  flags(language) {
    const texts = initWhatsAppTexts[language].flags;
    return [
      new Option('--provider <name>', texts.provider).choices(settingSchemas.provider.options),
      new Option('--phone-number-id <id>', texts.phoneNumberId),
      new Option('--app-secret-file <path>', texts.appSecretFile),
      new Option('--expose-webhook <address>', texts.exposeWebhook),
      new Option('--acknowledge-risk', texts.acknowledgeRisk),
      new Option('--link-phone <number>', texts.linkPhone),
      new Option('--relink', texts.relink),
    ];
  },
  connect,
  diagnose,
};
