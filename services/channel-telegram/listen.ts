// Passes updates to the gateway, answers taps, and reports the channel's health.
import type { Update, UserFromGetMe } from 'grammy/types';
import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { literal, shorten } from '../../shared/markdown/write.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { BotApi } from './api.ts';
import { type Incoming, linkForwards, translate } from './incoming.ts';
import { createNewTopics } from './new-topics.ts';
import { type PollState, poll } from './poll.ts';
import { telegramTexts } from './texts.ts';

const MAX_TOAST_CHARS = 200;

/** Retries `getMe` silently, because the poller meets the same failures and reports them. */
async function fetchBotUser(api: BotApi) {
  for (let failures = 0; ; failures++) {
    const user = await api.call('getMe', {}).catch(() => wait(backoffMs(failures)));
    if (user) return user;
  }
}

interface Bot {
  id: string;
  api: BotApi;
  /** The setting `telegram.topics`. */
  topics: boolean;
}

export function listen(service: Service, { id, api, topics: topicsEnabled }: Bot, say: Say, signal: AbortSignal) {
  const newTopics = createNewTopics(service, id);
  const texts = telegramTexts[service.config.language];
  let identity: string | undefined;
  let pollState: PollState | undefined;

  function reportHealth() {
    if (!pollState) return;
    if (pollState.state === 'polling') return service.report({ state: identity ? 'ready' : 'starting', identity });
    const problem = pollState.state === 'unreachable' ? texts.unreachable(pollState.reason) : texts[pollState.state];
    if (pollState.state === 'bad-token') service.fail(new SetupError(problem));
    service.report({ state: 'degraded', problem, identity });
  }

  function onPollState(newState: PollState) {
    if ((newState.state === 'second-poller' || newState.state === 'webhook') && newState.state !== pollState?.state) {
      const problem = texts[newState.state];
      void say({ type: 'report', event: 'telegram_conflict', detail: problem, alert: literal(problem) });
    }
    pollState = newState;
    reportHealth();
  }

  /** An update that throws is skipped. Otherwise Telegram would resend it for ever, and block all later ones. */
  const logSkippedUpdate = (error: unknown) => service.log.error('update skipped', { error });

  function readUpdate(update: Update, botInfo: UserFromGetMe) {
    try {
      const startsNewThread = update.message && newTopics.isFirst(update.message);
      const incoming = translate(update, botInfo, topicsEnabled);
      if (startsNewThread && incoming?.fact.type === 'message') incoming.fact.newThread = true;
      return incoming;
    } catch (error) {
      logSkippedUpdate(error);
    }
  }

  async function passToGateway(update: Update, incoming?: Incoming) {
    const reply = incoming && (await say(incoming.fact, incoming.id));
    if (!update.callback_query) return;
    const text = reply && 'text' in reply && reply.text ? shorten(reply.text, MAX_TOAST_CHARS) : undefined;
    // The gateway already has the tap, so a failed toast does not matter.
    api.call('answerCallbackQuery', { callback_query_id: update.callback_query.id, text }).catch(() => {});
  }

  async function handleUpdates(updates: Update[]) {
    const botInfo = await botUser;
    const batch = updates.map((update) => readUpdate(update, botInfo));
    linkForwards(batch);
    await Promise.all(updates.map((update, index) => passToGateway(update, batch[index]).catch(logSkippedUpdate)));
    newTopics.save();
  }

  const polling = poll({ api, signal, handle: handleUpdates, report: onPollState });
  const botUser = fetchBotUser(api).then((botInfo) => {
    identity = `@${botInfo.username}`;
    reportHealth();
    return botInfo;
  });
  return polling;
}
