// Messages that must wait: for the rest of an album or paste, or for the sender's rate limit.
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { auditSparingly, authorOf } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { notify } from '../outbox/outbox.ts';
import { MINUTE, setTimer } from '../store/timers.ts';
import { type Incoming, join } from './message.ts';

const JOIN_MS = 1000;
/** After sleep, messages that were sent minutes apart arrive together. */
const SENT_TOGETHER_MS = 10_000;
const MOST_WAITING = 100;
const MOST_PIECES = 50;

type Pieces = [Incoming, ...Incoming[]];

interface Waiting {
  seq: number;
  pieces: Buffer;
  openUntil: number;
  dueAt: number;
}

/** For each sender: when their latest messages had or will have their turn, and until when they know of the wait. */
const paces = new Map<string, { turns: number[]; toldUntil: number; refusedAt: number }>();

const waitingFrom = (gw: Gateway, { channel, sender }: Incoming) =>
  gw.db.all<Waiting>`SELECT * FROM inbox WHERE channel = ${channel} AND sender = ${sender.id} ORDER BY seq`;

function hold(gw: Gateway, message: Incoming, dueAt: number, openUntil = 0) {
  const seq = gw.db.count`INSERT INTO inbox (channel, chat, sender, pieces, openUntil, dueAt)
    VALUES (${message.channel}, ${message.chat.id}, ${message.sender.id}, ${gw.vault.seal([message])}, ${openUntil}, ${dueAt}) RETURNING seq`;
  setTimer(gw, 'inbox', String(seq), dueAt);
}

/** Has a message handled again, now that a card has cleared its way. */
export const resubmit = (gw: Gateway, message: Incoming) => hold(gw, { ...message, cleared: true }, Date.now());

/** Returns whether the message was the next piece of one that waits for it. */
export function joinWaiting(gw: Gateway, message: Incoming) {
  const now = Date.now();
  const last = waitingFrom(gw, message).at(-1);
  if (!last || last.openUntil <= now) return false;
  const pieces = gw.vault.open<Pieces>(last.pieces);
  const [first] = pieces;
  const belongs =
    first.chat.id === message.chat.id &&
    (first.thread === message.thread || (first.newThread && message.newThread)) &&
    // A command's argument counts as the sender's own words, so no forward may become a part of it.
    (first.forwardedFrom === message.forwardedFrom || !first.text.startsWith('/')) &&
    message.sentAt - (pieces.at(-1) ?? first).sentAt <= SENT_TOGETHER_MS;
  if (!belongs || message.unsupported || pieces.length >= MOST_PIECES) return false;
  const openUntil = message.more ? now + JOIN_MS : now;
  const dueAt = last.dueAt > last.openUntil ? Math.max(last.dueAt, openUntil) : openUntil;
  gw.db
    .run`UPDATE inbox SET pieces = ${gw.vault.seal([...pieces, message])}, openUntil = ${openUntil}, dueAt = ${dueAt} WHERE seq = ${last.seq}`;
  setTimer(gw, 'inbox', String(last.seq), dueAt);
  return true;
}

/** No piece could arrive while a service was down, so the wait for the next one begins anew. */
export function reopenWaiting(gw: Gateway) {
  const until = Date.now() + 2 * JOIN_MS;
  const reopened = gw.db
    .all<Waiting>`UPDATE inbox SET openUntil = ${until}, dueAt = ${until} WHERE openUntil = dueAt RETURNING seq`;
  for (const { seq } of reopened) setTimer(gw, 'inbox', String(seq), until);
}

/** Returns whether the message has to wait, or is past the limit of those that may. */
export function holdIfEarly(gw: Gateway, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const now = Date.now();
  // Paces are kept on the clock that cannot be set back.
  const uptime = performance.now();
  const limit = gw.config.limits.messagesPerMinute;
  const actor = authorOf(message);
  const pace = paces.get(actor) ?? { turns: [], toldUntil: 0, refusedAt: -MINUTE };
  paces.set(actor, pace);
  const waiting = waitingFrom(gw, message);
  if (waiting.length >= MOST_WAITING) {
    auditSparingly(gw, 'message.refused', { actor }, { why: 'too many waiting' });
    if (uptime - pace.refusedAt > MINUTE) notify(gw, message, texts.tooManyWaiting(MOST_WAITING));
    pace.refusedAt = uptime;
    return true;
  }

  const turn = Math.max(uptime, (pace.turns.at(-limit) ?? -MINUTE) + MINUTE);
  pace.turns = [...pace.turns, turn].slice(-limit);
  const wait = Math.ceil(turn - uptime);
  if (wait) {
    if (pace.toldUntil < uptime) notify(gw, message, texts.slowDown(limit));
    pace.toldUntil = turn;
  }
  const openUntil = message.more ? now + JOIN_MS : 0;
  if (!wait && !openUntil && !waiting.length) return false;
  hold(gw, message, Math.max(now + wait, openUntil, waiting.at(-1)?.dueAt ?? 0), openUntil);
  return true;
}

/** The sender's messages that wait only for more pieces, or behind such a one. */
export const soonDue = (gw: Gateway, message: Incoming) =>
  waitingFrom(gw, message)
    .filter(({ dueAt }) => dueAt <= Date.now() + 2 * JOIN_MS)
    .map(({ seq }) => String(seq));

export function takeWaiting(gw: Gateway, seq: string) {
  const row = gw.db.get<Waiting>`DELETE FROM inbox WHERE seq = ${Number(seq)} RETURNING *`;
  return row && join(gw.vault.open<Pieces>(row.pieces));
}

/** Returns whether the edited message was still waiting here, and now has its new text. */
export function editWaiting(gw: Gateway, edit: Incoming) {
  return waitingFrom(gw, edit).some(({ seq, pieces: sealed }) => {
    const pieces = gw.vault.open<Pieces>(sealed);
    const piece = pieces.find(({ chat, message }) => chat.id === edit.chat.id && message === edit.message);
    if (piece) piece.text = edit.text;
    return piece && gw.db.run`UPDATE inbox SET pieces = ${gw.vault.seal(pieces)} WHERE seq = ${seq}`;
  });
}
