// Delays a chat message until the rest of its album or split paste arrives, or until its sender is under the rate
// limit.

import type { Person } from '../../../../shared/config/people.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { personOf } from '../../core/people/access.ts';
import { auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { isNextPiece, joinPieces } from './join.ts';
import type { PendingDeadlines } from './store.ts';
import {
  deletePendingMessage,
  findPendingMessage,
  insertPendingMessage,
  messagesAwaitingPieces,
  pendingMessagesOfSender,
  piecesOf,
  savePendingDeadlines,
  savePieces,
} from './store.ts';
import { intakeTexts } from './texts.ts';

/** How long to wait for the next message of a photo album, or of a long paste that the chat app split. */
const NEXT_PIECE_WAIT_MS = 1000;
const MAX_PENDING_MESSAGES = 100;

/**
 * For each person, by name, the times at which their latest messages on any channel were let through the rate limiter,
 * or will be. The times are on the monotonic clock.
 */
const slotsByPerson = inMemory(() => new Map<string, number[]>());

/** What one id has been told of the limits. It is kept by id, so that no channel holds a message back in silence. */
interface LimitNotices {
  /** The sender has been told that they are rate-limited, and is not told again before this time. */
  toldUntil: number;
  refusedAt: number;
}

const noticesById = inMemory(() => new Map<string, LimitNotices>());

function noticesOf(gw: Gateway, message: Incoming) {
  const notices = noticesById(gw).get(authorOf(message)) ?? { toldUntil: 0, refusedAt: -MINUTE };
  noticesById(gw).set(authorOf(message), notices);
  return notices;
}

function reschedulePending(gw: Gateway, seq: number, deadlines: PendingDeadlines) {
  savePendingDeadlines(gw, seq, deadlines);
  setTimer(gw, 'inbox', String(seq), deadlines.dueAt);
}

export function addPendingMessage(gw: Gateway, message: Incoming, dueAt = Date.now(), openUntil = 0) {
  setTimer(gw, 'inbox', String(insertPendingMessage(gw, message, { dueAt, openUntil })), dueAt);
}

/**
 * Appends the message to a waiting photo album or split paste, if the message continues it. Returns true if it was
 * appended.
 */
export function appendToPendingMessage(gw: Gateway, message: Incoming) {
  const now = Date.now();
  const lastPendingMessage = pendingMessagesOfSender(gw, message).at(-1);
  if (!lastPendingMessage || lastPendingMessage.openUntil <= now) return false;
  const pieces = piecesOf(gw, lastPendingMessage);
  if (!isNextPiece(pieces, message)) return false;
  const openUntil = message.more ? now + NEXT_PIECE_WAIT_MS : now;
  const isRateLimited = lastPendingMessage.dueAt > lastPendingMessage.openUntil;
  savePieces(gw, lastPendingMessage.seq, [...pieces, message]);
  reschedulePending(gw, lastPendingMessage.seq, {
    openUntil,
    dueAt: isRateLimited ? Math.max(lastPendingMessage.dueAt, openUntil) : openUntil,
  });
  return true;
}

/**
 * Restarts the wait for the remaining pieces of albums and pastes, since none could arrive while a service was down.
 */
export function restartWaitForPieces(gw: Gateway) {
  const deadline = Date.now() + 2 * NEXT_PIECE_WAIT_MS;
  for (const { seq } of messagesAwaitingPieces(gw))
    reschedulePending(gw, seq, { openUntil: deadline, dueAt: deadline });
}

function refuseExcessMessage(gw: Gateway, message: Incoming) {
  const notices = noticesOf(gw, message);
  auditRateLimited(gw, 'message.refused', { actor: authorOf(message) }, { why: 'too many waiting' });
  if (performance.now() - notices.refusedAt > MINUTE)
    notify(gw, message, intakeTexts[gw.language].tooManyWaiting(MAX_PENDING_MESSAGES));
  notices.refusedAt = performance.now();
}

/** Finds the person's next slot under the rate limit. It is theirs once `take` is called. */
function nextSlotOf(gw: Gateway, personName: string, now: number) {
  const { messagesPerMinute } = gw.config.limits;
  const slots = slotsByPerson(gw).get(personName) ?? [];
  const slotTime = Math.max(now, (slots.at(-messagesPerMinute) ?? -MINUTE) + MINUTE);
  return { slotTime, take: () => slotsByPerson(gw).set(personName, [...slots, slotTime].slice(-messagesPerMinute)) };
}

export function takeFreeSlot(gw: Gateway, { name }: Person) {
  const now = performance.now();
  const { slotTime, take } = nextSlotOf(gw, name, now);
  if (slotTime > now) return false;
  take();
  return true;
}

/** Reserves the sender's next slot under the rate limit, and returns how many milliseconds away it is. */
function reserveRateLimitSlot(gw: Gateway, message: Incoming) {
  const { messagesPerMinute } = gw.config.limits;
  const now = performance.now();
  const { slotTime, take } = nextSlotOf(gw, personOf(gw, message)?.name ?? authorOf(message), now);
  take();
  if (slotTime > now) {
    const notices = noticesOf(gw, message);
    if (notices.toldUntil < now) notify(gw, message, intakeTexts[gw.language].slowDown(messagesPerMinute));
    notices.toldUntil = slotTime;
  }
  return Math.ceil(slotTime - now);
}

/**
 * Stores the message as pending if it must wait, or refuses it if too many messages are waiting. Returns false if the
 * message can be handled now.
 */
export function deferIfNeeded(gw: Gateway, message: Incoming) {
  const earlierPendingMessages = pendingMessagesOfSender(gw, message);
  if (earlierPendingMessages.length >= MAX_PENDING_MESSAGES) {
    refuseExcessMessage(gw, message);
    return true;
  }
  const now = Date.now();
  const waitMs = reserveRateLimitSlot(gw, message);
  const openUntil = message.more ? now + NEXT_PIECE_WAIT_MS : 0;
  if (!waitMs && !openUntil && !earlierPendingMessages.length) return false;
  addPendingMessage(
    gw,
    message,
    Math.max(now + waitMs, openUntil, earlierPendingMessages.at(-1)?.dueAt ?? 0),
    openUntil,
  );
  return true;
}

/** Lists the sender's pending messages whose wait is about to end, such as an album that waits for more photos. */
export const pendingMessagesDueSoon = (gw: Gateway, message: Incoming) =>
  pendingMessagesOfSender(gw, message).filter(({ dueAt }) => dueAt <= Date.now() + 2 * NEXT_PIECE_WAIT_MS);

/** Removes a pending message, and returns it with its pieces joined. */
export function takePendingMessage(gw: Gateway, seq: number) {
  const pendingMessage = findPendingMessage(gw, seq);
  deletePendingMessage(gw, seq);
  return pendingMessage && joinPieces(piecesOf(gw, pendingMessage));
}

/** Applies an edit to a pending message. Returns false if the edited message is not pending. */
export function editPendingMessage(gw: Gateway, edit: Incoming) {
  for (const pendingMessage of pendingMessagesOfSender(gw, edit)) {
    const pieces = piecesOf(gw, pendingMessage);
    const piece = pieces.find(({ chat, message }) => chat.id === edit.chat.id && message === edit.message);
    if (!piece) continue;
    piece.text = edit.text;
    savePieces(gw, pendingMessage.seq, pieces);
    return true;
  }
  return false;
}
