// Handles the delivery of messages to a chat: their final address, retries, failures and bounces.

import { literal } from '../../../../shared/markdown/write.ts';
import type { Order, RequestOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { dropOrder } from '../../kernel/outbox/dispatch.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { handleResult } from '../../kernel/outbox/settle.ts';
import type { OrderContext, OutboxEntry, OutboxRow } from '../../kernel/outbox/store.ts';
import { findSentOrder, retryOrder, unsealEntry } from '../../kernel/outbox/store.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { chatsOfThoseWhoMay, oneChatPerPerson } from '../people/access.ts';
import { failureTextOf, notify, send } from './messages.ts';
import { addressSessionText } from './sessions.ts';
import { chatAt, findSession, updateChat } from './store.ts';
import { conversationTexts } from './texts.ts';
import { forgetThread } from './threads.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** The platform did not deliver this message, which now waits until its chat's user writes. */
    onMessageHeld?(gw: Gateway, entry: OutboxEntry): void;
  }
}

const isChatMessageOrder = (order: Order) => order.type === 'send' || order.type === 'edit';

/**
 * Addresses an outgoing message to its session's current thread. The thread may have been created or deleted while the
 * message waited in the outbox.
 */
export function addressToSession(gw: Gateway, order: Order, { place }: OrderContext): Order {
  if (!isChatMessageOrder(order)) return order;
  const session = findSession(gw, place?.session);
  return session ? { ...order, ...addressSessionText(session, order.text) } : order;
}

/**
 * Records whether the chat is held. A chat is held when the platform refuses to deliver messages to it. The hold ends
 * when its user next writes.
 */
export function setChatHeld(gw: Gateway, place: Place, held: boolean) {
  if (Boolean(chatAt(gw, place).held) !== held) updateChat(gw, place, { held });
}

function holdMessage(gw: Gateway, place: Place, entry: OutboxEntry) {
  setChatHeld(gw, place, true);
  for (const module of gw.modules) module.onMessageHeld?.(gw, entry);
}

/**
 * Schedules a retry of an undelivered message, and returns whether it did. If the platform refuses the chat for now,
 * the retry waits until that ends. If the thread was deleted, the message goes to the chat's main view.
 */
export function retryDelivery(gw: Gateway, result: ResultOf, entry: OutboxEntry, row: OutboxRow) {
  const { order, place } = entry;
  if (!place) return false;
  if (result.type === 'held' && (isChatMessageOrder(order) || order.type === 'thread.open')) {
    holdMessage(gw, place, entry);
    retryOrder(gw, row);
    return true;
  }
  if (result.type !== 'thread.gone') return false;
  forgetThread(gw, place);
  if (!isChatMessageOrder(order) || (!place.thread && !place.session)) return false;
  retryOrder(gw, row, {
    ...entry,
    order: { ...order, to: { chat: order.to.chat } },
    place: { ...place, thread: undefined },
  });
  return true;
}

export function onDeliveryResult(
  gw: Gateway,
  result: ResultOf<'send'>,
  { order, place, card, run }: OutboxEntry<'send'> | OutboxEntry<'edit'>,
) {
  // Do not hash a card that has a reply code. The rest of its text is stored, so the short code could be brute-forced
  // from the hash.
  const textFingerprint = card && !order.buttons ? {} : lengthAndHash(order.text);
  const auditDetail = { chat: order.to.chat.id, kind: order.type === 'send' ? order.kind : 'edit', ...textFingerprint };
  audit(
    gw,
    result.type === 'failed' ? 'message.failed' : 'message.sent',
    { session: place?.session, run },
    auditDetail,
  );
  // Do not tell the chat about a notice that failed. That would take another notice, which could fail in a loop.
  const shouldReportFailure = order.type === 'send' && order.kind !== 'notice';
  if (result.type === 'failed' && place && shouldReportFailure)
    notify(gw, place, conversationTexts[gw.language].undelivered(failureTextOf(gw, result)));
}

export function onMessageBounced(
  gw: Gateway,
  { message: messageId, hold, again, why }: RequestOf<'bounced'>,
  channel: string,
) {
  const row = findSentOrder(gw, channel, messageId);
  if (!row) return IGNORED;
  const entry = unsealEntry(gw, row);
  audit(gw, 'message.bounced', { actor: channel }, { chat: row.chat ?? '', why, hold });
  if (hold && entry.place) holdMessage(gw, entry.place, entry);
  if (hold || again) return retryOrder(gw, row, entry);
  dropOrder(gw, channel, row.id);
  handleResult(gw, { type: 'failed', text: literal(why) }, entry);
}

/**
 * Audits a channel's report. Any alert in it goes to each operator on another channel, since the reporting channel
 * may be unable to deliver it.
 */
export function onChannelReport(gw: Gateway, { event, detail, alert }: RequestOf<'report'>, reporter: string) {
  const wasAudited = auditRateLimited(gw, 'channel.report', { actor: reporter }, { event, detail });
  // A stranger can trigger any number of reports. If the rate limit skipped the audit row, return IGNORED so that the
  // fact is not stored either, and a flood cannot fill the disk.
  if (!alert) return wasAudited ? undefined : IGNORED;
  const chats = chatsOfThoseWhoMay(gw, 'administer').filter(({ channel }) => channel !== reporter);
  for (const place of oneChatPerPerson(gw, chats)) send(gw, place, { kind: 'answer', text: alert });
}
