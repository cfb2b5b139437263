// Handles Slack's envelopes in order, and acknowledges each only once the gateway has committed it.
import type { Say } from '../../shared/channel-kit/channel.ts';
import { createTryRead } from '../../shared/channel-kit/retrier.ts';
import { type Bot, saveState } from './bot.ts';
import { missedMessages } from './catch-up.ts';
import type { Envelope } from './client/socket.ts';
import type { Message } from './history.ts';
import { onSlashCommand, onTap, type SlashCommand, type Tap } from './interactions.ts';
import { escapeMarkup } from './markup.ts';
import { createMessageHandler } from './messages.ts';

type MessageEvent = Message & { channel: string; channel_type: string; message?: Message; previous_message?: Message };

export function createEventHandler(bot: Bot, say: Say) {
  const { log } = bot;
  const tryRead = createTryRead(log);
  const { onMessage, onChange } = createMessageHandler(bot, say, tryRead);
  let queueTail: Promise<unknown> = Promise.resolve();

  /** What throws is skipped. Otherwise it would be read from history for ever, and block all that came later. */
  function logSkipped(error: unknown) {
    log.error('event skipped', { error });
    return undefined;
  }

  /**
   * Runs `work` after all earlier work. A new message so waits for the catch-up, which would otherwise skip the older
   * messages that it has yet to read.
   */
  function runInOrder<Result>(work: () => Promise<Result>) {
    const result = queueTail.then(work).catch(logSkipped);
    queueTail = result;
    return result;
  }

  async function onEvent(event: MessageEvent | undefined) {
    if (event?.type !== 'message') return;
    const place = { channel: event.channel, isRoom: event.channel_type !== 'im' };
    const needsSaving =
      event.subtype === 'message_changed' && event.message
        ? await onChange({ ...place, message: event.message }, event.previous_message?.text)
        : await onMessage({ ...place, message: event });
    if (needsSaving) saveState(bot);
  }

  /** Resolves to a text to answer the envelope with, if there is one. */
  async function handleEnvelope({ type, body }: Envelope): Promise<unknown> {
    if (type === 'events_api') return runInOrder(() => onEvent((body as { event?: MessageEvent }).event));
    if (type === 'slash_commands') return runInOrder(() => onSlashCommand(bot, say, tryRead, body as SlashCommand));
    // A tap needs nothing that came before it, so a decision never waits for the catch-up.
    if (type === 'interactive') return onTap(bot, say, body as Tap).catch(logSkipped);
  }

  return {
    async onEnvelope(envelope: Envelope) {
      const text = await handleEnvelope(envelope);
      // If the connection has closed meanwhile, Slack sends the event again, and the gateway ignores the repeat.
      await envelope.ack(typeof text === 'string' ? { text: escapeMarkup(text) } : undefined).catch(() => {});
    },
    catchUp() {
      void runInOrder(async () => {
        for (const arrival of await missedMessages(bot, tryRead)) await onMessage(arrival).catch(logSkipped);
        saveState(bot);
      });
    },
  };
}
