// Sets up the Cloud API: verifies each credential with a call to Meta, and pairs a sender through the webhook.

import { createHmac, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import { failureOf } from '../../../shared/channel-kit/failure.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { withTilde } from '../../../shared/cli-kit/paths.ts';
import { obtainSecret } from '../../../shared/cli-kit/secret.ts';
import { sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { readSecret } from '../../../shared/secrets/secrets.ts';
import { GraphError, openGraph } from '../cloud/graph.ts';
import { translate, WebhookPayload } from '../cloud/incoming.ts';
import { createWebhook } from '../cloud/webhook.ts';
import { openContacts } from '../contacts.ts';
import { whatsapp } from '../manifest.ts';
import { whatsappTexts } from '../texts.ts';
import { createPairing, type WhatsAppConnection } from './pairing.ts';
import { checkSubscription } from './subscription.ts';
import { initWhatsAppTexts } from './texts.ts';

const settingSchemas = whatsapp.settings.shape;
const BAD_PARAMETER_CODE = 100;

async function chooseNumberId({ language, flags, dialog, config }: Setup) {
  const texts = initWhatsAppTexts[language].cloud;
  const parseNumberId = (name: string, id: unknown) =>
    parseSetting(name, id, settingSchemas.phoneNumberId.unwrap(), language);
  const configuredId = settingsOf(config, whatsapp)?.phoneNumberId;
  if (flags.phoneNumberId) return parseNumberId('--phone-number-id', flags.phoneNumberId);
  if (!configuredId && !dialog.interactive) throw new SetupError(`${texts.numberIdHowTo}\n${texts.needsNumberId}`);
  if (!configuredId) dialog.say(texts.numberIdHowTo);
  return dialog.ask(texts.numberId, (input) => parseNumberId(texts.numberId, input), { otherwise: configuredId });
}

interface Account extends Record<'host' | 'path' | 'appSecret' | 'verifyToken' | 'phoneNumberId' | 'number', string> {
  port: number;
}

/** Serves the webhook until somebody has paired. Resolves to their id, or to nothing if the user puts it off. */
async function pairByWebhook(setup: Setup, { host, port, phoneNumberId, number, ...webhook }: Account) {
  const { home, language, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].cloud;
  const pairing = createPairing(setup);
  const contacts = openContacts(home, () => sendersOf(config, whatsapp.name));
  const server = createWebhook({
    ...webhook,
    warn: (refusalReason) => dialog.warn(texts.webhookRefused(refusalReason)),
    async receive(payload) {
      const changes = WebhookPayload.parse(payload).entry.flatMap((entry) => entry.changes);
      let containsTask = false;
      for (const change of changes) {
        if (change?.value.metadata?.phone_number_id !== phoneNumberId) continue;
        for (const message of change.value.messages)
          if (message && pairing.handleEvent(translate(message, change.value, contacts))) containsTask = true;
      }
      return !containsTask;
    },
  });
  await once(server.listen(port, host), 'listening').catch(({ code }) => {
    throw new SetupError(whatsappTexts[language].cannotListen(`${host}:${port}`, code));
  });
  try {
    dialog.say(texts.webhookHowTo(`http://${host}:${port}${webhook.path}`, webhook.verifyToken));
    const options = (['now', 'later'] as const).map((value) => ({ value, label: texts.pairWhen[value] }));
    return (await dialog.choose(texts.webhookReady, options, 'now')) === 'now' ? await pairing.run(number) : undefined;
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

function askForNumber({ language, dialog }: Setup) {
  const texts = initWhatsAppTexts[language];
  return dialog.ask(texts.yourNumber, (input) => parseSetting(texts.number, input, whatsapp.userId, language));
}

export async function connectProvider(setup: Setup, shouldPair: boolean): Promise<WhatsAppConnection> {
  const { home, language, flags, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].cloud;
  const apiRoot = parseSetting(
    '--api-root',
    flags.apiRoot ?? settingsOf(config, whatsapp)?.apiRoot,
    settingSchemas.apiRoot,
    language,
  );
  const webhookSettings = {
    ...settingsOf(config, whatsapp)?.webhook,
    ...(flags.exposeWebhook ? { exposeOn: flags.exposeWebhook } : {}),
  };
  const {
    port,
    path,
    exposeOn: host = '127.0.0.1',
  } = parseSetting('--expose-webhook', webhookSettings, settingSchemas.webhook, language);
  const phoneNumberId = await chooseNumberId(setup);

  const graphFor = (token: string) => openGraph({ apiRoot, phoneNumberId, token, proxy: config.proxy });

  /** Tests a credential by fetching the phone number. `toError` turns Meta's refusal into the error to show. */
  function verifyWithMeta(
    token: string,
    query: Record<string, string>,
    toError: (reason: string, code: number) => Error,
  ) {
    return dialog.wait(texts.checking, (signal) =>
      graphFor(token)
        .describeNumber(query, signal)
        .catch((error) => {
          if (error instanceof GraphError && error.status < 500)
            throw toError(escapeControls(error.message), error.code);
          if (!(error instanceof GraphError || failureOf(error))) throw error;
          throw new Refusal(texts.unreachable(new URL(apiRoot).host, escapeControls(messageOf(error))));
        }),
    );
  }

  const { secret: token, proof: numberInfo } = await obtainSecret(setup, {
    secret: whatsapp.secrets.token,
    howTo: texts.tokenHowTo,
    question: texts.token,
    file: flags.tokenFile,
    async verify(candidateSecret) {
      if (!/^[!-~]+$/.test(candidateSecret)) throw new SetupError(texts.malformedToken);
      return verifyWithMeta(candidateSecret, {}, (reason, code) =>
        code === BAD_PARAMETER_CODE
          ? new Refusal(texts.badNumberId(phoneNumberId, reason))
          : new SetupError(texts.badToken(reason)),
      );
    },
  });
  const { secret: appSecret } = await obtainSecret(setup, {
    secret: whatsapp.secrets.appSecret,
    howTo: texts.appSecretHowTo,
    question: texts.appSecret,
    file: flags.appSecretFile as string | undefined,
    fileFlag: '--app-secret-file',
    verify(candidateSecret) {
      const query = { appsecret_proof: createHmac('sha256', candidateSecret).update(token).digest('hex') };
      return verifyWithMeta(token, query, () => new SetupError(texts.badAppSecret));
    },
  });
  const number = escapeControls(numberInfo.display_phone_number);
  dialog.done(texts.connected(number));
  if (host !== '127.0.0.1') dialog.warn(whatsappTexts[language].exposed(host, port));

  const verifyToken = readSecret(home, whatsapp.secrets.verifyToken) ?? randomBytes(24).toString('hex');
  const subscribe = await checkSubscription(setup, graphFor(token));
  if (shouldPair) await subscribe?.();
  const account = { host, port, path, appSecret, verifyToken, phoneNumberId, number };
  const pairedSenderId = shouldPair ? await pairByWebhook(setup, account) : undefined;

  return {
    paired: shouldPair ? [pairedSenderId ?? (await askForNumber(setup))] : [],
    // Pairing has already subscribed the app. If pairing was skipped, subscribe only after the config is saved, because
    // `caraka doctor` also runs this function and must not change the Meta account.
    afterwards: shouldPair ? undefined : subscribe,
    secrets: {
      [whatsapp.secrets.token.file]: token,
      [whatsapp.secrets.appSecret.file]: appSecret,
      [whatsapp.secrets.verifyToken.file]: verifyToken,
    },
    edit(edit) {
      if (phoneNumberId !== settingsOf(config, whatsapp)?.phoneNumberId)
        edit.set(['whatsapp', 'phoneNumberId'], phoneNumberId);
      if (flags.exposeWebhook) edit.set(['whatsapp', 'webhook', 'exposeOn'], host);
      if (flags.apiRoot) edit.set(['whatsapp', 'apiRoot'], apiRoot);
    },
    next: pairedSenderId
      ? texts.nextPaired(number)
      : texts.next(
          `http://${host}:${port}${path}`,
          withTilde(join(home.secrets, whatsapp.secrets.verifyToken.file)),
          number,
        ),
  };
}
