// The Bot API calls that set-up makes, with each failure turned into a message for the user.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Update, User } from 'grammy/types';
import type { RawApi } from 'grammy/web';
import { SetupError } from '../../../shared/base/errors.ts';
import { ChannelError, failureOf } from '../../../shared/channel-kit/failure.ts';
import { proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import type { Person } from '../../../shared/cli-kit/pairing.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { openApi, Refusal as TelegramRefusal } from '../api.ts';
import { initTelegramTexts } from './texts.ts';

type PollOptions = NonNullable<Parameters<RawApi['getUpdates']>[0]>;

const POLL_TIMEOUT_SECONDS = 15;
const RETRY_DELAY_MS = 2000;

export const personOf = ({ id, first_name, last_name, username }: User): Person => ({
  id: `${id}`,
  name: [first_name, last_name, username && `(@${username})`].filter(Boolean).join(' '),
});

/**
 * Returns the sender if this update is the `/start CODE` message that the pairing link sends. The message must be in a
 * private chat, and not forwarded.
 */
function pairingSenderOf({ message }: Update, code: string): Person | undefined {
  if (message?.text !== `/start ${code}` || message.chat.type !== 'private' || message.forward_origin) return;
  return personOf(message.from);
}

/** Checks the token. `ownTexts` replaces the messages that are wrong for a bot other than Caraka's own. */
export async function openBot(
  { language, config, dialog }: Setup,
  token: string,
  apiRoot: string,
  ownTexts: Partial<Record<'refused' | 'otherPoller', string>> = {},
) {
  const texts = { ...initTelegramTexts[language], ...ownTexts };
  if (!/^\d+:[\w-]+$/.test(token)) throw new SetupError(texts.malformed);
  const proxy = proxyFor(apiRoot, config.proxy);
  const { call } = openApi(token, apiRoot, config.proxy);

  function throwReadableError(error: unknown): never {
    if (!(error instanceof ChannelError)) throw error;
    const { host } = new URL(apiRoot);
    if (!(error instanceof TelegramRefusal))
      throw new Refusal(texts.unreachable(host, proxy && new URL(proxy).host, error.message));
    if (error.code === 401 || error.code === 404) throw new SetupError(texts.refused);
    throw new Refusal(error.code === 409 ? texts.otherPoller : texts.failed(host, escapeControls(error.message)));
  }

  /** Polls once, and retries through network failures. Telegram discards every update before `offset`. */
  async function poll(options: PollOptions, signal: AbortSignal) {
    for (;;) {
      try {
        return await call('getUpdates', { timeout: POLL_TIMEOUT_SECONDS, ...options }, { signal });
      } catch (error) {
        const failure = failureOf(error);
        const isPermanent = error instanceof TelegramRefusal && error.code < 500 && error.code !== 429;
        if (isPermanent || !failure) throwReadableError(error);
        await sleep(failure?.kind === 'rate-limited' ? failure.retryAfterMs : RETRY_DELAY_MS, undefined, { signal });
      }
    }
  }

  const botUser = await dialog.wait(texts.checking, (signal) =>
    call('getMe', {}, { signal }).catch(throwReadableError),
  );
  return {
    me: botUser,
    poll,
    fetchWebhookInfo: () => call('getWebhookInfo', {}).catch(throwReadableError),
    fetchManagedBotToken: (botId: number) => call('getManagedBotToken', { user_id: botId }).catch(throwReadableError),
    deleteWebhook: () => call('deleteWebhook', {}).catch(throwReadableError),
    /** Sends a chat message. A failure is ignored, because set-up has succeeded whether or not the message arrives. */
    tell: (chatId: string, text: string) => call('sendMessage', { chat_id: chatId, text }).catch(() => {}),

    /**
     * Waits for the message with the pairing code, and resolves to its sender. That message and all earlier updates are
     * removed from Telegram's queue. If `errorIfMustKeep` returns an error for an earlier update, that error is
     * thrown and the update stays queued.
     */
    async listen(code: string, signal: AbortSignal, errorIfMustKeep: (update: Update) => Error | undefined) {
      let nextUpdateId: number | undefined;
      let pairedPerson: Person | undefined;
      for (;;) {
        // Telegram remembers `allowed_updates` for later polls. Pass an empty list, which selects the default update
        // types. Those include all that the bridge needs.
        const timeout = pairedPerson ? 0 : POLL_TIMEOUT_SECONDS;
        const updates = await poll({ offset: nextUpdateId, timeout, allowed_updates: [] }, signal);
        const confirmedOffset = nextUpdateId;
        for (const update of updates) {
          const sender = pairingSenderOf(update, code);
          // Once the pairing code has arrived, consume only duplicates of it. Any other message may be the user's first
          // task, so it must stay in Telegram's queue.
          if (pairedPerson && !sender) break;
          const error = sender ? undefined : errorIfMustKeep(update);
          if (error) throw error;
          pairedPerson ??= sender;
          nextUpdateId = update.update_id + 1;
        }
        if (pairedPerson && nextUpdateId === confirmedOffset) return pairedPerson;
      }
    },
  };
}
export type Bot = Awaited<ReturnType<typeof openBot>>;
