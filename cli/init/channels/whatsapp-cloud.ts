// The Cloud API's credentials, each proved by a call.

import { createHmac, randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { failureOf } from '../../../shared/channel/failure.ts';
import { channels } from '../../../shared/config/schema.ts';
import { messageOf, SetupError } from '../../../shared/errors.ts';
import { readSecret } from '../../../shared/secrets.ts';
import { initWhatsAppTexts } from '../../../shared/texts/init-whatsapp.ts';
import { whatsappTexts } from '../../../shared/texts/whatsapp.ts';
import { GraphError, openGraph } from '../../../shared/whatsapp/graph.ts';
import { inert } from '../../output.ts';
import { withTilde } from '../../paths.ts';
import { Refusal } from '../../verb.ts';
import { checked } from '../flags.ts';
import { takeSecret } from '../secret.ts';
import type { Connection, Setup } from '../step.ts';

const settings = channels.whatsapp.unwrap().shape;
const BAD_PARAMETER = 100;

async function chooseNumberId({ language, flags, dialog, config }: Setup) {
  const t = initWhatsAppTexts[language].cloud;
  const accept = (name: string, id: unknown) => checked(name, id, settings.phoneNumberId.unwrap(), language);
  const known = config.whatsapp?.phoneNumberId;
  if (flags.phoneNumberId) return accept('--phone-number-id', flags.phoneNumberId);
  if (!known && !dialog.interactive) throw new SetupError(`${t.numberIdHowTo}\n${t.needsNumberId}`);
  if (!known) dialog.say(t.numberIdHowTo);
  return dialog.ask(t.numberId, (typed) => accept(t.numberId, typed), { otherwise: known });
}

export async function connectProvider(setup: Setup): Promise<Connection> {
  const { home, language, flags, dialog, config } = setup;
  const t = initWhatsAppTexts[language].cloud;
  const apiRoot = checked('--api-root', flags.apiRoot ?? config.whatsapp?.apiRoot, settings.apiRoot, language);
  const wanted = { ...config.whatsapp?.webhook, ...(flags.exposeWebhook ? { exposeOn: flags.exposeWebhook } : {}) };
  const { port, path, exposeOn: host = '127.0.0.1' } = checked('--expose-webhook', wanted, settings.webhook, language);
  const phoneNumberId = await chooseNumberId(setup);

  /** `blame` turns Meta's refusal into the error for whatever is being proved. */
  function ask(token: string, query: Record<string, string>, blame: (reason: string, code: number) => Error) {
    const graph = openGraph({ apiRoot, phoneNumberId, token, proxy: config.proxy });
    return dialog.wait(t.checking, (signal) =>
      graph.describeNumber(query, signal).catch((error) => {
        if (error instanceof GraphError && error.status < 500) throw blame(inert(error.message), error.code);
        if (!(error instanceof GraphError || failureOf(error))) throw error;
        throw new Refusal(t.unreachable(new URL(apiRoot).host, inert(messageOf(error))));
      }),
    );
  }

  const { secret: token, proof } = await takeSecret(setup, {
    name: 'whatsapp.token',
    howTo: t.tokenHowTo,
    question: t.token,
    file: flags.tokenFile,
    async verify(given) {
      if (!/^[!-~]+$/.test(given)) throw new SetupError(t.malformedToken);
      return ask(given, {}, (reason, code) =>
        code === BAD_PARAMETER ? new Refusal(t.badNumberId(phoneNumberId, reason)) : new SetupError(t.badToken(reason)),
      );
    },
  });
  const { secret: appSecret } = await takeSecret(setup, {
    name: 'whatsapp.appsecret',
    howTo: t.appSecretHowTo,
    question: t.appSecret,
    file: flags.appSecretFile as string | undefined,
    fileFlag: '--app-secret-file',
    verify(given) {
      const query = { appsecret_proof: createHmac('sha256', given).update(token).digest('hex') };
      return ask(token, query, () => new SetupError(t.badAppSecret));
    },
  });
  const number = inert(proof.display_phone_number);
  dialog.done(t.connected(number));
  if (host !== '127.0.0.1') dialog.warn(whatsappTexts[language].exposed(host, port));

  return {
    secrets: {
      'whatsapp.token': token,
      'whatsapp.appsecret': appSecret,
      'whatsapp.verify': readSecret(home, 'whatsapp.verify') ?? randomBytes(24).toString('hex'),
    },
    edit(edit) {
      if (phoneNumberId !== config.whatsapp?.phoneNumberId) edit.set(['whatsapp', 'phoneNumberId'], phoneNumberId);
      if (flags.exposeWebhook) edit.set(['whatsapp', 'webhook', 'exposeOn'], host);
      if (flags.apiRoot) edit.set(['whatsapp', 'apiRoot'], apiRoot);
    },
    next: t.next(`http://${host}:${port}${path}`, withTilde(join(home.secrets, 'whatsapp.verify')), number),
  };
}
