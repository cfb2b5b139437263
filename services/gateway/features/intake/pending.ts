// Messages that must wait: for their remaining pieces, or for their sender's rate limit.

import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { isNextPiece, joinPieces } from './join.ts';
import type { PendingDeadlines } from './store.ts';
import {
  deletePending,
  findPending,
  insertPending,
  pendingAwaitingPieces,
  pendingOfSender,
  piecesOf,
  savePieces,
  saveWait,
} from './store.ts';
import { intakeTexts } from './texts.ts';

/** How long to wait for the next piece of an album or a split paste. */
const NEXT_PIECE_WAIT_MS = 1000;
const MAX_PENDING_MESSAGES = 100;

/** One sender's state in the rate limiter. Its times are on the monotonic clock. */
interface RateState {
  /** The times at which the sender's latest messages passed the rate limit, or are scheduled to pass it. */
  slots: number[];
  /** Until this time, the sender is not told again that their messages must wait. */
  toldUntil: number;
  refusedAt: number;
}

const rateStates = inMemory(() => new Map<string, RateState>());

function rateStateOf(gw: Gateway, message: Incoming) {
  const rateState = rateStates(gw).get(authorOf(message)) ?? { slots: [], toldUntil: 0, refusedAt: -MINUTE };
  rateStates(gw).set(authorOf(message), rateState);
  return rateState;
}

function setWait(gw: Gateway, seq: number, wait: PendingDeadlines) {
  saveWait(gw, seq, wait);
  setTimer(gw, 'inbox', String(seq), wait.dueAt);
}

export function addPending(gw: Gateway, message: Incoming, dueAt = Date.now(), openUntil = 0) {
  setTimer(gw, 'inbox', String(insertPending(gw, message, { dueAt, openUntil })), dueAt);
}

/** Adds the message to a pending album or paste if it is the next piece. Returns whether it did. */
export function joinPending(gw: Gateway, message: Incoming) {
  const now = Date.now();
  const lastPending = pendingOfSender(gw, message).at(-1);
  if (!lastPending || lastPending.openUntil <= now) return false;
  const pieces = piecesOf(gw, lastPending);
  if (!isNextPiece(pieces, message)) return false;
  const openUntil = message.more ? now + NEXT_PIECE_WAIT_MS : now;
  const isRateLimited = lastPending.dueAt > lastPending.openUntil;
  savePieces(gw, lastPending.seq, [...pieces, message]);
  setWait(gw, lastPending.seq, {
    openUntil,
    dueAt: isRateLimited ? Math.max(lastPending.dueAt, openUntil) : openUntil,
  });
  return true;
}

/**
 * Restarts the wait for the remaining pieces of albums and pastes, since none could arrive while a service was down.
 */
export function restartWaitForPieces(gw: Gateway) {
  const deadline = Date.now() + 2 * NEXT_PIECE_WAIT_MS;
  for (const { seq } of pendingAwaitingPieces(gw)) setWait(gw, seq, { openUntil: deadline, dueAt: deadline });
}

function refuseTooMany(gw: Gateway, message: Incoming) {
  const rateState = rateStateOf(gw, message);
  auditRateLimited(gw, 'message.refused', { actor: authorOf(message) }, { why: 'too many waiting' });
  if (performance.now() - rateState.refusedAt > MINUTE)
    notify(gw, message, intakeTexts[gw.language].tooManyWaiting(MAX_PENDING_MESSAGES));
  rateState.refusedAt = performance.now();
}

/** Reserves the sender's next slot under the rate limit, and returns how many milliseconds away it is. */
function reserveSlot(gw: Gateway, message: Incoming) {
  const limit = gw.config.limits.messagesPerMinute;
  const rateState = rateStateOf(gw, message);
  const now = performance.now();
  const slot = Math.max(now, (rateState.slots.at(-limit) ?? -MINUTE) + MINUTE);
  rateState.slots = [...rateState.slots, slot].slice(-limit);
  if (slot > now) {
    if (rateState.toldUntil < now) notify(gw, message, intakeTexts[gw.language].slowDown(limit));
    rateState.toldUntil = slot;
  }
  return Math.ceil(slot - now);
}

/**
 * Stores the message as pending if it must wait, or refuses it if too many wait. Returns false if it can be handled
 * now.
 */
export function deferIfNeeded(gw: Gateway, message: Incoming) {
  const earlierPending = pendingOfSender(gw, message);
  if (earlierPending.length >= MAX_PENDING_MESSAGES) {
    refuseTooMany(gw, message);
    return true;
  }
  const now = Date.now();
  const waitMs = reserveSlot(gw, message);
  const openUntil = message.more ? now + NEXT_PIECE_WAIT_MS : 0;
  if (!waitMs && !openUntil && !earlierPending.length) return false;
  addPending(gw, message, Math.max(now + waitMs, openUntil, earlierPending.at(-1)?.dueAt ?? 0), openUntil);
  return true;
}

/** The sender's pending messages that are due within moments, such as an album that waits for more pieces. */
export const pendingMessagesDueSoon = (gw: Gateway, message: Incoming) =>
  pendingOfSender(gw, message).filter(({ dueAt }) => dueAt <= Date.now() + 2 * NEXT_PIECE_WAIT_MS);

/** Removes a pending message, and returns it with its pieces joined. */
export function takePending(gw: Gateway, seq: number) {
  const pending = findPending(gw, seq);
  deletePending(gw, seq);
  return pending && joinPieces(piecesOf(gw, pending));
}

/** Applies an edit to a pending message. Returns false if the edited message is not pending. */
export function editPending(gw: Gateway, edit: Incoming) {
  for (const pending of pendingOfSender(gw, edit)) {
    const pieces = piecesOf(gw, pending);
    const piece = pieces.find(({ chat, message }) => chat.id === edit.chat.id && message === edit.message);
    if (!piece) continue;
    piece.text = edit.text;
    savePieces(gw, pending.seq, pieces);
    return true;
  }
  return false;
}
