// Forwards a webhook's messages, button taps and delivery failures to the gateway.

import type { Say } from '../../../shared/channel-kit/channel.ts';
import { setAndEvictOldest } from '../../../shared/channel-kit/recent.ts';
import { followServedIds } from '../../../shared/channel-kit/served.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { openContacts } from '../contacts.ts';
import type { MessageContent } from '../inbound.ts';
import { whatsapp } from '../manifest.ts';
import { whatsappTexts } from '../texts.ts';
import { errorKindOf, isFatal, isTransient } from './errors.ts';
import { GraphError, reasonOf } from './graph.ts';
import { type Message, type Status, translate, type WebhookBatch, WebhookPayload } from './incoming.ts';
import type { createOutgoing } from './outgoing.ts';

interface ReceiverOptions {
  say: Say;
  phoneNumberId: string;
  outgoing: ReturnType<typeof createOutgoing>;
  /** The content of recent messages by id, since Meta sends only the id of a quoted message. */
  recentContent: Map<string, MessageContent>;
  /** Each allowed sender's newest message. */
  latestMessages: Map<string, Pick<Message, 'id' | 'timestamp'>>;
  onFatal(error: GraphError): void;
}

export function createReceiver(service: Service, options: ReceiverOptions) {
  const { say, phoneNumberId, outgoing, recentContent, latestMessages, onFatal } = options;
  const { home, log, config } = service;
  const servedNumbers = followServedIds(service, whatsapp.name);
  const contacts = openContacts(home, servedNumbers);
  const findQuoted = (id: string) => recentContent.get(id) ?? { text: whatsappTexts[config.language].unknownQuote };

  async function forwardMessage(message: Message, batch: WebhookBatch) {
    const { id, fact } = translate(message, batch, contacts, findQuoted);
    if ((fact.type === 'message' || fact.type === 'tap') && !fact.chat.room && servedNumbers().includes(fact.chat.id)) {
      if (message.timestamp >= (latestMessages.get(fact.chat.id)?.timestamp ?? 0))
        latestMessages.set(fact.chat.id, message);
      if (fact.type === 'message') setAndEvictOldest(recentContent, fact.message, fact);
    }
    const reply = await say(fact, id);
    const text = 'text' in reply ? reply.text : undefined;
    if (fact.type !== 'tap' || !text) return;
    // WhatsApp has no toasts and old buttons stay active, so the reply to a tap is sent as a message.
    outgoing
      .post({ to: { chat: fact.chat }, kind: 'notice', key: id, blocks: parse(text), plain: false })
      .catch((error) => log.warn('tap not answered', { error: error.message }));
  }

  async function forwardStatus({ id, status, timestamp, recipient_id: recipient, errors }: Status) {
    const chat = contacts.listedAs(recipient);
    if (status === 'delivered') outgoing.resetBackoff(chat);
    if (status !== 'failed') return;
    const apiError = errors?.[0] ?? { code: -1 };
    const errorKind = errorKindOf(apiError.code);
    const reason = reasonOf(apiError);
    log.warn('message failed', { why: reason });
    // Wait for sends in flight, so that the gateway knows the message's id before it hears of the message's status.
    await outgoing.waitForSends();
    // Webhooks arrive in any order, so a newer message from the user may have reopened the 24-hour window.
    const hasWindowReopened = errorKind === 'windowClosed' && (latestMessages.get(chat)?.timestamp ?? 0) > timestamp;
    const shouldResend = hasWindowReopened || (isTransient(errorKind) && outgoing.backOff(chat));
    await say(
      { type: 'bounced', message: id, hold: Boolean(errorKind) && !shouldResend, again: shouldResend, why: reason },
      `${id}/failed`,
    );
    if (isFatal(errorKind)) setImmediate(onFatal, new GraphError(400, apiError));
  }

  function reportUnreadable() {
    return say({ type: 'report', event: 'whatsapp_unreadable', detail: 'A webhook held something of unknown form.' });
  }

  return async function receive(payload: unknown) {
    const changes = WebhookPayload.parse(payload).entry.flatMap((entry) => entry.changes);
    const pendingForwards = changes.flatMap((change): Promise<unknown>[] => {
      if (!change) return [reportUnreadable()];
      const { metadata, messages, statuses } = change.value;
      // An app has one webhook for all its phone numbers, so events for other numbers are skipped.
      if (change.field !== 'messages' || metadata?.phone_number_id !== phoneNumberId) {
        log.info('webhook skipped', { field: change.field, phoneNumberId: metadata?.phone_number_id });
        return [];
      }
      return [
        ...statuses.map((status) => (status ? forwardStatus(status) : reportUnreadable())),
        ...messages.map((message) => (message ? forwardMessage(message, change.value) : reportUnreadable())),
      ];
    });
    await Promise.all(pendingForwards);
    return true;
  };
}
