// Passes updates to the gateway, answers taps, and reports the channel's health.
import type { Update, UserFromGetMe } from 'grammy/types';
import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import { literal, shorten } from '../../shared/markdown/write.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { BotApi } from './api.ts';
import { type IncomingFact, markMessagesBeforeForwards, updateToFact } from './incoming.ts';
import { createNewTopicTracker } from './new-topics.ts';
import { type PollState, poll } from './poll.ts';
import { telegramTexts } from './texts.ts';

const MAX_TOAST_CHARS = 200;

/**
 * Fetches the bot's own user, and retries until that succeeds. Failures are not reported here, because the polling loop
 * meets the same ones and reports them.
 */
async function fetchBotUser(api: BotApi) {
  for (let failureCount = 0; ; failureCount++) {
    const user = await api.call('getMe', {}).catch(() => wait(backoffMs(failureCount)));
    if (user) return user;
  }
}

interface Bot {
  id: string;
  api: BotApi;
  /** Whether the setting `telegram.topics` is on, which gives each session its own topic. */
  topics: boolean;
}

export function listen(service: Service, { id, api, topics: topicsEnabled }: Bot, say: Say, signal: AbortSignal) {
  const newTopics = createNewTopicTracker(service, id);
  const texts = telegramTexts[service.config.language];
  let botHandle: string | undefined;
  let pollState: PollState | undefined;

  function reportHealth() {
    if (!pollState) return;
    if (pollState.state === 'polling')
      return service.report({ state: botHandle ? 'ready' : 'starting', identity: botHandle });
    const problem = pollState.state === 'unreachable' ? texts.unreachable(pollState.reason) : texts[pollState.state];
    if (pollState.state === 'bad-token') service.fail(new SetupError(problem));
    service.report({ state: 'degraded', problem, identity: botHandle });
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

  function readUpdate(update: Update, botUser: UserFromGetMe) {
    try {
      const startsNewThread = update.message && newTopics.isFirst(update.message);
      const incoming = updateToFact(update, botUser, topicsEnabled);
      if (startsNewThread && incoming?.fact.type === 'message') incoming.fact.newThread = true;
      return incoming;
    } catch (error) {
      logSkippedUpdate(error);
    }
  }

  async function passToGateway(update: Update, incoming?: IncomingFact) {
    const reply = incoming && (await say(incoming.fact, incoming.id));
    if (!update.callback_query) return;
    const toastText = reply && 'text' in reply && reply.text ? shorten(reply.text, MAX_TOAST_CHARS) : undefined;
    // Answer the tap with a toast (a pop-up notice). A failure is ignored, because the gateway already has the tap.
    api.call('answerCallbackQuery', { callback_query_id: update.callback_query.id, text: toastText }).catch(() => {});
  }

  async function handleUpdates(updates: Update[]) {
    const botUser = await botUserPromise;
    const incomingFacts = updates.map((update) => readUpdate(update, botUser));
    markMessagesBeforeForwards(incomingFacts);
    await Promise.all(
      updates.map((update, index) => passToGateway(update, incomingFacts[index]).catch(logSkippedUpdate)),
    );
    newTopics.save();
  }

  const pollingLoop = poll({ api, signal, handle: handleUpdates, report: onPollState });
  const botUserPromise = fetchBotUser(api).then((botUser) => {
    botHandle = `@${botUser.username}`;
    reportHealth();
    return botUser;
  });
  return pollingLoop;
}
