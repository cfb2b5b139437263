// The way in: who sent it, whether it must wait, and whether it is a command, an answer or a task.

import { sha256 } from '../../../shared/ids.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { intakeTexts } from '../../../shared/texts/intake.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit, auditSparingly, authorOf, measure } from '../audit/audit.ts';
import { answerByTap, answerByText } from '../choices/answer.ts';
import { answerByCode, withoutCodes } from '../choices/codes.ts';
import { stopByTap } from '../commands/runs.ts';
import { type Command, commandIn, runCommand } from '../commands/table.ts';
import type { Gateway } from '../gateway.ts';
import { notify } from '../outbox/outbox.ts';
import { leaveNewThread } from '../sessions/threads.ts';
import { isAllowed, isServed } from './access.ts';
import { wordsOf } from './addressing.ts';
import { holdChat } from './chats.ts';
import { confirmIfStale } from './confirm.ts';
import { holdIfEarly, joinWaiting, soonDue, takeWaiting } from './inbox.ts';
import { hasMoreThanText, holdsForward, type Incoming } from './message.ts';
import { askToServe } from './rooms.ts';
import { editTask, sessionOfCompanion, submitTask } from './task.ts';

/** Whoever is turned away gets no reply, so that nobody learns what listens here. */
function admit(gw: Gateway, channel: string, fact: FactOf<'message' | 'tap'>) {
  const served = isServed(gw, channel, fact);
  const event = isAllowed(gw, channel, fact.sender.id) ? 'chat.refused' : 'stranger.refused';
  if (served) holdChat(gw, channel, fact.chat.id, false);
  else auditSparingly(gw, event, { actor: actorOf(channel, fact.sender.id) }, { chat: fact.chat.id, sent: fact.type });
  return served;
}

export const receiveTap = (gw: Gateway, tap: FactOf<'tap'>, channel: string): Reply =>
  admit(gw, channel, tap) ? (stopByTap(gw, tap, channel) ?? answerByTap(gw, tap, channel)) : {};

/** What does not address Caraka counts only as the rest of an album or paste, or as the forward after a comment. */
function overhear(gw: Gateway, message: Incoming) {
  if (message.edited || joinWaiting(gw, message)) return;
  if (holdsForward(message) && isServed(gw, message.channel, message) && sessionOfCompanion(gw, message))
    takeIn(gw, message);
}

export function receiveMessage(gw: Gateway, message: Incoming) {
  if (message.overheard) return overhear(gw, message);
  if (!admit(gw, message.channel, message)) return askToServe(gw, message);
  // Ahead of the audit row, whose hash would give away four characters.
  if (!answerByCode(gw, message)) takeIn(gw, withoutCodes(gw, message));
}

/** Notes the message's text, and returns whether that is new. Some reactions arrive as an edit that changes nothing. */
function noteText(gw: Gateway, { channel, chat, message, text }: Incoming) {
  const changed = gw.db.run`INSERT INTO messageHashes (channel, chat, message, hash, at)
    VALUES (${channel}, ${chat.id}, ${message}, ${sha256(text)}, ${Date.now()})
    ON CONFLICT DO UPDATE SET hash = excluded.hash WHERE hash != excluded.hash`;
  return changed > 0;
}

function takeIn(gw: Gateway, message: Incoming) {
  if (!noteText(gw, message) && message.edited) return;
  const command = commandIn(message);
  const detail = {
    chat: message.chat.id,
    command: command?.name,
    edited: message.edited,
    attachments: message.attachments?.length,
  };
  audit(gw, 'message.received', { actor: authorOf(message) }, { ...detail, ...measure(message.text) });
  if (message.edited) return editTask(gw, message);
  if (!command && joinWaiting(gw, message)) return;
  // A /stop must not overtake the task that it is meant for.
  if (command?.neverWaits) for (const seq of soonDue(gw, message)) releaseWaiting(gw, seq);
  if (command?.neverWaits || !holdIfEarly(gw, message)) route(gw, message);
}

export function releaseWaiting(gw: Gateway, seq: string) {
  const message = takeWaiting(gw, seq);
  if (message && isServed(gw, message.channel, message)) route(gw, message);
}

function routeCommand(gw: Gateway, command: Command, received: Incoming) {
  const message = command.opensSession ? received : leaveNewThread(gw, received);
  if (command.startsWork && confirmIfStale(gw, message, { rest: message.text })) return;
  runCommand(gw, command, message);
}

function route(gw: Gateway, message: Incoming) {
  const command = commandIn(message);
  if (command) return routeCommand(gw, command, message);
  const texts = intakeTexts[gw.language];
  if (message.unsupported) return notify(gw, message, texts.unsupported(message.unsupported));
  if (!message.text.trim() && !hasMoreThanText(message)) return notify(gw, message, texts.noWords);
  const words = wordsOf(gw, message);
  if (confirmIfStale(gw, message, words)) return;
  const isTask = hasMoreThanText(message) || holdsForward(message) || message.cleared || words.unknown;
  if (isTask || !answerByText(gw, message, words.named)) submitTask(gw, message, words);
}
