// Passes on what a webhook holds: messages, taps, and word that a message of ours failed.
import type { Say } from '../../../shared/channel/channel.ts';
import { remember } from '../../../shared/channel/recent.ts';
import { parse } from '../../../shared/markdown/parse.ts';
import type { Service } from '../../../shared/service.ts';
import { whatsappTexts } from '../../../shared/texts/whatsapp.ts';
import { GraphError, reasonOf } from '../../../shared/whatsapp/graph.ts';
import type { Settings } from '../provider.ts';
import { isFatal, isPassing, meaningOf } from './errors.ts';
import { type Contact, type Message, type Status, translate, Webhook } from './incoming.ts';
import type { createOutgoing } from './outgoing.ts';
import { createSenders } from './senders.ts';

interface Receiver {
  say: Say;
  outgoing: ReturnType<typeof createOutgoing>;
  /** What recent messages said, by id: of a quoted message, Meta passes on only that. */
  recent: Map<string, string>;
  /** Each allowed sender's newest message. */
  latest: Map<string, Pick<Message, 'id' | 'timestamp'>>;
  onFatal(error: GraphError): void;
}

export function createReceiver(service: Service, settings: Settings, receiver: Receiver) {
  const { say, outgoing, recent, latest, onFatal } = receiver;
  const { home, log, config } = service;
  const senderOf = createSenders(home, settings.allowFrom);
  const quoteOf = (id: string) => recent.get(id) ?? whatsappTexts[config.language].unknownQuote;

  async function passMessage(message: Message, contacts: (Contact | undefined)[]) {
    const sender = senderOf(message, contacts);
    const { id, fact } = translate(message, sender, quoteOf);
    if (fact.type !== 'report' && settings.allowFrom.includes(sender.id) && !message.group_id) {
      if (message.timestamp >= (latest.get(sender.id)?.timestamp ?? 0)) latest.set(sender.id, message);
      if (fact.type === 'message' && fact.text) remember(recent, fact.message, fact.text);
    }
    const { text } = await say(fact, id);
    if (fact.type !== 'tap' || !text) return;
    // There are no toasts, and buttons stay tappable for ever.
    outgoing
      .post({ to: { chat: fact.chat }, kind: 'notice', key: id, blocks: parse(text), plain: false })
      .catch((error) => log.warn('tap not answered', { error: error.message }));
  }

  async function passStatus({ id, status, timestamp, recipient_id: chat, errors }: Status) {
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
      const { metadata, contacts, messages, statuses } = change.value;
      // One app's webhook hears of all its numbers.
      if (change.field !== 'messages' || metadata?.phone_number_id !== settings.phoneNumberId) {
        log.info('webhook skipped', { field: change.field, phoneNumberId: metadata?.phone_number_id });
        return [];
      }
      return [
        ...statuses.map((status) => (status ? passStatus(status) : unreadable())),
        ...messages.map((message) => (message ? passMessage(message, contacts) : unreadable())),
      ];
    });
    await Promise.all(passing);
  };
}
