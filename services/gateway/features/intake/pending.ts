// Messages that must wait: for their remaining pieces, or for their sender's rate limit.

import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { auditSparingly } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { isNextPiece, joinPieces } from './join.ts';
import type { Wait } from './store.ts';
import {
  deletePending,
  findPending,
  insertPending,
  pendingForPieces,
  pendingFrom,
  piecesOf,
  savePieces,
  saveWait,
} from './store.ts';
import { intakeTexts } from './texts.ts';

/** How long after one piece the next may arrive. */
const JOIN_MS = 1000;
const MAX_PENDING = 100;

/** One sender's rate, on the clock that cannot be set back. */
interface Pace {
  /** When their latest messages had their turn, or will have it. */
  turns: number[];
  /** Until when they know that they have to wait. */
  toldUntil: number;
  refusedAt: number;
}

const paces = inMemory(() => new Map<string, Pace>());

function paceOf(gw: Gateway, message: Incoming) {
  const pace = paces(gw).get(authorOf(message)) ?? { turns: [], toldUntil: 0, refusedAt: -MINUTE };
  paces(gw).set(authorOf(message), pace);
  return pace;
}

function setWait(gw: Gateway, seq: number, wait: Wait) {
  saveWait(gw, seq, wait);
  setTimer(gw, 'inbox', String(seq), wait.dueAt);
}

export function holdMessage(gw: Gateway, message: Incoming, dueAt = Date.now(), openUntil = 0) {
  setTimer(gw, 'inbox', String(insertPending(gw, message, { dueAt, openUntil })), dueAt);
}

/** Returns whether the message was the next piece of one that waits for it. */
export function joinPending(gw: Gateway, message: Incoming) {
  const now = Date.now();
  const last = pendingFrom(gw, message).at(-1);
  if (!last || last.openUntil <= now) return false;
  const pieces = piecesOf(gw, last);
  if (!isNextPiece(pieces, message)) return false;
  const openUntil = message.more ? now + JOIN_MS : now;
  const waitsForItsTurn = last.dueAt > last.openUntil;
  savePieces(gw, last.seq, [...pieces, message]);
  setWait(gw, last.seq, { openUntil, dueAt: waitsForItsTurn ? Math.max(last.dueAt, openUntil) : openUntil });
  return true;
}

/** No piece could arrive while a service was down, so the wait for the next one begins anew. */
export function restartWaitForPieces(gw: Gateway) {
  const until = Date.now() + 2 * JOIN_MS;
  for (const { seq } of pendingForPieces(gw)) setWait(gw, seq, { openUntil: until, dueAt: until });
}

function refuseTooMany(gw: Gateway, message: Incoming) {
  const pace = paceOf(gw, message);
  auditSparingly(gw, 'message.refused', { actor: authorOf(message) }, { why: 'too many waiting' });
  if (performance.now() - pace.refusedAt > MINUTE)
    notify(gw, message, intakeTexts[gw.language].tooManyWaiting(MAX_PENDING));
  pace.refusedAt = performance.now();
}

/** Gives the message the sender's next turn, and returns how many milliseconds away that is. */
function takeTurn(gw: Gateway, message: Incoming) {
  const limit = gw.config.limits.messagesPerMinute;
  const pace = paceOf(gw, message);
  const now = performance.now();
  const turn = Math.max(now, (pace.turns.at(-limit) ?? -MINUTE) + MINUTE);
  pace.turns = [...pace.turns, turn].slice(-limit);
  if (turn > now) {
    if (pace.toldUntil < now) notify(gw, message, intakeTexts[gw.language].slowDown(limit));
    pace.toldUntil = turn;
  }
  return Math.ceil(turn - now);
}

/** Returns whether the message has to wait, or is past the limit of those that may. */
export function holdIfEarly(gw: Gateway, message: Incoming) {
  const ahead = pendingFrom(gw, message);
  if (ahead.length >= MAX_PENDING) {
    refuseTooMany(gw, message);
    return true;
  }
  const now = Date.now();
  const waitMs = takeTurn(gw, message);
  const openUntil = message.more ? now + JOIN_MS : 0;
  if (!waitMs && !openUntil && !ahead.length) return false;
  holdMessage(gw, message, Math.max(now + waitMs, openUntil, ahead.at(-1)?.dueAt ?? 0), openUntil);
  return true;
}

/** The sender's messages that wait only for more pieces, or behind such a one. */
export const pendingBriefly = (gw: Gateway, message: Incoming) =>
  pendingFrom(gw, message).filter(({ dueAt }) => dueAt <= Date.now() + 2 * JOIN_MS);

/** Removes the message from those that wait, and returns it whole. */
export function takePending(gw: Gateway, seq: number) {
  const pending = findPending(gw, seq);
  deletePending(gw, seq);
  return pending && joinPieces(piecesOf(gw, pending));
}

/** Returns whether the edited message was still waiting here, and now has its new text. */
export function editPending(gw: Gateway, edit: Incoming) {
  for (const pending of pendingFrom(gw, edit)) {
    const pieces = piecesOf(gw, pending);
    const piece = pieces.find(({ chat, message }) => chat.id === edit.chat.id && message === edit.message);
    if (!piece) continue;
    piece.text = edit.text;
    savePieces(gw, pending.seq, pieces);
    return true;
  }
  return false;
}
