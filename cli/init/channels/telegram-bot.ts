// The few Bot API calls that set-up makes, with each failure put into words.

import { setTimeout as sleep } from 'node:timers/promises';
import { Api, GrammyError, HttpError } from 'grammy';
import type { Update } from 'grammy/types';
import { proxyAgent, proxyFor } from '../../../shared/channel/proxy.ts';
import { SetupError } from '../../../shared/errors.ts';
import { initTelegramTexts } from '../../../shared/texts/init-telegram.ts';
import { inert } from '../../output.ts';
import { Refusal } from '../../verb.ts';
import type { Person } from '../pairing.ts';
import type { Setup } from '../step.ts';

const POLL_SECONDS = 15;
const RETRY_SECONDS = 2;

/** grammy types its signals by a polyfill. */
type ApiSignal = Parameters<Api['getMe']>[0];

const isPassing = (error: unknown) =>
  error instanceof HttpError || (error instanceof GrammyError && (error.error_code === 429 || error.error_code >= 500));

/** Who sent the code, if this update is the link being opened: in private, and not as a forward. */
function senderOf({ message }: Update, code: string): Person | undefined {
  if (message?.text !== `/start ${code}` || message.chat.type !== 'private' || message.forward_origin) return;
  const { id, first_name, last_name, username } = message.from;
  return { id: `${id}`, name: [first_name, last_name, username && `(@${username})`].filter(Boolean).join(' ') };
}

export async function openBot({ language, config, dialog }: Setup, token: string, apiRoot: string) {
  const t = initTelegramTexts[language];
  if (!/^\d+:[\w-]+$/.test(token)) throw new SetupError(t.malformed);
  const proxy = proxyFor(apiRoot, config.proxy);
  const baseFetchConfig = proxy ? { agent: await proxyAgent(proxy) } : {};
  const api = new Api(token, { apiRoot, baseFetchConfig, timeoutSeconds: POLL_SECONDS + 10 });

  /** Never passes the error on: an HttpError holds the request's address, and with it the token. */
  function explain(error: unknown): never {
    const { host } = new URL(apiRoot);
    if (error instanceof HttpError) {
      const code = (error.error as NodeJS.ErrnoException | undefined)?.code;
      throw new Refusal(t.unreachable(host, proxy && new URL(proxy).host, code));
    }
    if (!(error instanceof GrammyError)) throw error;
    if (error.error_code === 401 || error.error_code === 404) throw new SetupError(t.refused);
    if (error.error_code === 409) throw new Refusal(t.otherPoller);
    throw new Refusal(t.failed(host, inert(`${error.description}`)));
  }

  /** Asking for `offset` makes Telegram forget every update before it. Outlasts a network that comes and goes. */
  async function poll(offset: number | undefined, timeout: number, signal: AbortSignal) {
    for (;;) {
      try {
        // Telegram remembers this list, and the empty one leaves nothing out that the bridge will want.
        return await api.getUpdates({ offset, timeout, allowed_updates: [] }, signal as ApiSignal);
      } catch (error) {
        if (!isPassing(error)) explain(error);
        const seconds = (error instanceof GrammyError && error.parameters.retry_after) || RETRY_SECONDS;
        await sleep(seconds * 1000, undefined, { signal });
      }
    }
  }

  const me = await dialog.wait(t.checking, (signal) => api.getMe(signal as ApiSignal).catch(explain));
  return {
    me,
    webhook: async () => (await api.getWebhookInfo().catch(explain)).url,
    deleteWebhook: () => api.deleteWebhook().catch(explain),
    /** A courtesy: set-up has succeeded whether or not it arrives. */
    tell: (chat: string, text: string) => api.sendMessage(chat, text).catch(() => {}),

    /** Takes the code's message off Telegram's queue, and all before it. Throws rather than take one that `keep` wants. */
    async listen(code: string, signal: AbortSignal, keep: (update: Update) => Error | undefined) {
      let offset: number | undefined;
      let person: Person | undefined;
      for (;;) {
        const updates = await poll(offset, person ? 0 : POLL_SECONDS, signal);
        const confirmed = offset;
        for (const update of updates) {
          const sender = senderOf(update, code);
          // After the code only its repeats are taken: what follows may be a first task.
          if (person && !sender) break;
          const objection = sender ? undefined : keep(update);
          if (objection) throw objection;
          person ??= sender;
          offset = update.update_id + 1;
        }
        if (person && offset === confirmed) return person;
      }
    },
  };
}
export type Bot = Awaited<ReturnType<typeof openBot>>;
