// Passes on what a webhook holds: messages, taps, and word that a message of ours failed.

import type { Say } from '../../../shared/channel-kit/channel.ts';
import { remember } from '../../../shared/channel-kit/recent.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { openContacts } from '../contacts.ts';
import type { Settings } from '../manifest.ts';
import type { Said } from '../said.ts';
import { whatsappTexts } from '../texts.ts';
import { isFatal, isPassing, meaningOf } from './errors.ts';
import { GraphError, reasonOf } from './graph.ts';
import { type Delivery, type Message, type Status, translate, Webhook } from './incoming.ts';
import type { createOutgoing } from './outgoing.ts';

interface Receiver {
  say: Say;
  outgoing: ReturnType<typeof createOutgoing>;
  /** What recent messages said, by id: of a quoted message, Meta passes on only that. */
  recent: Map<string, Said>;
  /** Each allowed sender's newest message. */
  latest: Map<string, Pick<Message, 'id' | 'timestamp'>>;
  onFatal(error: GraphError): void;
}

export function createReceiver(service: Service, settings: Settings, receiver: Receiver) {
  const { say, outgoing, recent, latest, onFatal } = receiver;
  const { home, log, config } = service;
  const contacts = openContacts(home, settings.allowFrom);
  const earlier = (id: string) => recent.get(id) ?? { text: whatsappTexts[config.language].unknownQuote };

  async function passMessage(message: Message, delivery: Delivery) {
    const { id, fact } = translate(message, delivery, contacts, earlier);
    if (
      (fact.type === 'message' || fact.type === 'tap') &&
      !fact.chat.room &&
      settings.allowFrom.includes(fact.chat.id)
    ) {
      if (message.timestamp >= (latest.get(fact.chat.id)?.timestamp ?? 0)) latest.set(fact.chat.id, message);
      if (fact.type === 'message') remember(recent, fact.message, fact);
    }
    const reply = await say(fact, id);
    const text = 'text' in reply ? reply.text : undefined;
    if (fact.type !== 'tap' || !text) return;
    // There are no toasts, and buttons stay tappable for ever.
    outgoing
      .post({ to: { chat: fact.chat }, kind: 'notice', key: id, blocks: parse(text), plain: false })
      .catch((error) => log.warn('tap not answered', { error: error.message }));
  }

  async function passStatus({ id, status, timestamp, recipient_id: recipient, errors }: Status) {
    const chat = contacts.listedAs(recipient);
    if (status === 'delivered') outgoing.noteDelivery(chat);
    if (status !== 'failed') return;
    const complaint = errors?.[0] ?? { code: -1 };
    const meaning = meaningOf(complaint.code);
    const why = reasonOf(complaint);
    log.warn('message failed', { why });
    // The status can overtake the answer to the call, and the gateway must know the message before it hears of this.
    await outgoing.settled();
    // Webhooks come in any order, so the user may have opened the window since.
    const reopened = meaning === 'windowShut' && (latest.get(chat)?.timestamp ?? 0) > timestamp;
    const again = reopened || (isPassing(meaning) && outgoing.backOff(chat));
    await say({ type: 'bounced', message: id, hold: Boolean(meaning) && !again, again, why }, `${id}/failed`);
    if (isFatal(meaning)) setImmediate(onFatal, new GraphError(400, complaint));
  }

  function unreadable() {
    return say({ type: 'report', event: 'whatsapp_unreadable', detail: 'A webhook held something of unknown form.' });
  }

  return async function receive(payload: unknown) {
    const changes = Webhook.parse(payload).entry.flatMap((entry) => entry.changes);
    const passing = changes.flatMap((change): Promise<unknown>[] => {
      if (!change) return [unreadable()];
      const { metadata, messages, statuses } = change.value;
      // One app's webhook hears of all its numbers.
      if (change.field !== 'messages' || metadata?.phone_number_id !== settings.phoneNumberId) {
        log.info('webhook skipped', { field: change.field, phoneNumberId: metadata?.phone_number_id });
        return [];
      }
      return [
        ...statuses.map((status) => (status ? passStatus(status) : unreadable())),
        ...messages.map((message) => (message ? passMessage(message, change.value) : unreadable())),
      ];
    });
    await Promise.all(passing);
    return true;
  };
}
