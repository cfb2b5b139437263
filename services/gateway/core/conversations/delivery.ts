// Handles the delivery of messages to a chat: their final address, retries, failures and bounces.

import { literal } from '../../../../shared/markdown/write.ts';
import type { Order, RequestOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { dropOrder } from '../../kernel/outbox/dispatch.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { handleResult } from '../../kernel/outbox/settle.ts';
import type { Job, OrderContext, OutboxRow } from '../../kernel/outbox/store.ts';
import { findSentOrder, jobOf, retryOrder } from '../../kernel/outbox/store.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { operatorChatsOnApps } from '../people/access.ts';
import { notify, reasonOf, send } from './messages.ts';
import { addressSessionText } from './sessions.ts';
import { chatAt, findSession, updateChat } from './store.ts';
import { conversationTexts } from './texts.ts';
import { forgetThread } from './threads.ts';

const isMessage = (order: Order) => order.type === 'send' || order.type === 'edit';

/** Addresses a message to its session's current thread, which may have been made or lost since it was written. */
export function addressToSession(gw: Gateway, order: Order, { place }: OrderContext): Order {
  if (!isMessage(order)) return order;
  const session = findSession(gw, place?.session);
  return session ? { ...order, ...addressSessionText(session, order.text) } : order;
}

/**
 * Marks a chat as held or not. A chat is held while the platform refuses messages to it, until its user writes again.
 */
export function setChatHeld(gw: Gateway, place: Place, held: boolean) {
  if (Boolean(chatAt(gw, place).held) !== held) updateChat(gw, place, { held });
}

/** Retries a message once its held chat is released, or at once in the main view if its thread is gone. */
export function retryDelivery(gw: Gateway, result: ResultOf, job: Job, row: OutboxRow) {
  const { order, place } = job;
  if (!place) return false;
  if (result.type === 'held' && (isMessage(order) || order.type === 'thread.open')) {
    setChatHeld(gw, place, true);
    retryOrder(gw, row);
    return true;
  }
  if (result.type !== 'thread.gone') return false;
  forgetThread(gw, place);
  if (!isMessage(order) || (!place.thread && !place.session)) return false;
  retryOrder(gw, row, {
    ...job,
    order: { ...order, to: { chat: order.to.chat } },
    place: { ...place, thread: undefined },
  });
  return true;
}

export function onDelivered(
  gw: Gateway,
  result: ResultOf<'send'>,
  { order, place, card, run }: Job<'send'> | Job<'edit'>,
) {
  // Do not hash a card that has a reply code. The rest of its text is stored, so the short code could be brute-forced
  // from the hash.
  const textFingerprint = card && !order.buttons ? {} : lengthAndHash(order.text);
  const detail = { chat: order.to.chat.id, kind: order.type === 'send' ? order.kind : 'edit', ...textFingerprint };
  audit(gw, result.type === 'failed' ? 'message.failed' : 'message.sent', { session: place?.session, run }, detail);
  // A failed notice gets no notice of its own, since that could fail too, without end.
  const shouldTellChat = order.type === 'send' && order.kind !== 'notice';
  if (result.type === 'failed' && place && shouldTellChat)
    notify(gw, place, conversationTexts[gw.language].undelivered(reasonOf(gw, result)));
}

export function onBounced(gw: Gateway, { message, hold, again, why }: RequestOf<'bounced'>, channel: string) {
  const row = findSentOrder(gw, channel, message);
  if (!row) return IGNORED;
  const job = jobOf(gw, row);
  audit(gw, 'message.bounced', { actor: channel }, { chat: row.chat ?? '', why, hold });
  if (hold && job.place) setChatHeld(gw, job.place, true);
  if (hold || again) return retryOrder(gw, row, job);
  dropOrder(gw, channel, row.id);
  handleResult(gw, { type: 'failed', text: literal(why) }, job);
}

/**
 * Audits a channel's report. Any alert in it goes to the operator on the other channels, since the reporting channel
 * may be unable to deliver it.
 */
export function onChannelReport(gw: Gateway, { event, detail, alert }: RequestOf<'report'>, reporter: string) {
  const wasAudited = auditRateLimited(gw, 'channel.report', { actor: reporter }, { event, detail });
  // Strangers can cause reports. If no audit row was written, do not store the fact either, so that a flood cannot fill
  // the disk.
  if (!alert) return wasAudited ? undefined : IGNORED;
  for (const place of operatorChatsOnApps(gw))
    if (place.channel !== reporter) send(gw, place, { kind: 'answer', text: alert });
}
