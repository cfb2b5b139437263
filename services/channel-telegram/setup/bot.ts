// The few Bot API calls that set-up makes, with each failure put into words.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Update } from 'grammy/types';
import { SetupError } from '../../../shared/base/errors.ts';
import { ChannelError, failureOf } from '../../../shared/channel-kit/failure.ts';
import { proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import type { Person } from '../../../shared/cli-kit/pairing.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { openApi, Refusal as TelegramRefusal } from '../api.ts';
import { initTelegramTexts } from './texts.ts';

const POLL_SECONDS = 15;
const RETRY_MS = 2000;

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
  const { call } = openApi(token, apiRoot, config.proxy);

  function explain(error: unknown): never {
    if (!(error instanceof ChannelError)) throw error;
    const { host } = new URL(apiRoot);
    if (!(error instanceof TelegramRefusal))
      throw new Refusal(t.unreachable(host, proxy && new URL(proxy).host, error.message));
    if (error.code === 401 || error.code === 404) throw new SetupError(t.refused);
    throw new Refusal(error.code === 409 ? t.otherPoller : t.failed(host, escapeControls(error.message)));
  }

  /** Asking for `offset` makes Telegram forget every update before it. Outlasts a network that comes and goes. */
  async function poll(offset: number | undefined, timeout: number, signal: AbortSignal) {
    for (;;) {
      try {
        // Telegram remembers this list, and the empty one leaves nothing out that the bridge will want.
        return await call('getUpdates', { offset, timeout, allowed_updates: [] }, { signal });
      } catch (error) {
        if (error instanceof TelegramRefusal ? error.code < 500 && error.code !== 429 : !failureOf(error))
          explain(error);
        const failure = failureOf(error);
        await sleep(failure?.kind === 'rate-limited' ? failure.retryAfterMs : RETRY_MS, undefined, { signal });
      }
    }
  }

  const me = await dialog.wait(t.checking, (signal) => call('getMe', {}, { signal }).catch(explain));
  return {
    me,
    webhook: async () => (await call('getWebhookInfo', {}).catch(explain)).url,
    deleteWebhook: () => call('deleteWebhook', {}).catch(explain),
    /** A courtesy: set-up has succeeded whether or not it arrives. */
    tell: (chat: string, text: string) => call('sendMessage', { chat_id: chat, text }).catch(() => {}),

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
