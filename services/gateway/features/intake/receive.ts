// The way in: who sent it, whether it must wait, and whether it is a command, an answer or a task.

import { actorOf } from '../../../../shared/schema/actor.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { addressingOf } from '../../core/addressing/at-name.ts';
import { decideByTap, decideByText } from '../../core/choices/close.ts';
import { decideByCode, withoutCodes } from '../../core/choices/codes.ts';
import { isServed } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { setChatHeld } from '../../core/conversations/delivery.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf, hasMoreThanText, holdsForward } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { leaveNewThread } from '../../core/conversations/threads.ts';
import { isAllowed } from '../../core/people/access.ts';
import { stopByTap } from '../../core/runs/end.ts';
import { sessionOfCompanion, submitTask } from '../../core/runs/submit.ts';
import { audit, auditSparingly, measure } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { commandIn, runCommand } from './commands.ts';
import { editTask } from './edits.ts';
import { holdIfEarly, joinPending, pendingBriefly, takePending } from './pending.ts';
import { confirmIfStale } from './stale.ts';
import { recordText } from './store.ts';
import { intakeTexts } from './texts.ts';

/** Whoever is turned away gets no reply, so that nobody learns what listens here. */
function admit(gw: Gateway, channel: string, { type, chat, sender }: RequestOf<'message' | 'tap'>) {
  if (isServed(gw, { channel, chat }, sender.id)) {
    setChatHeld(gw, { channel, chat }, false);
    return true;
  }
  const event = isAllowed(gw, channel, sender.id) ? 'chat.refused' : 'stranger.refused';
  auditSparingly(gw, event, { actor: actorOf(channel, sender.id) }, { chat: chat.id, sent: type });
  return false;
}

export function receiveTap(gw: Gateway, tap: RequestOf<'tap'>, channel: string) {
  if (!admit(gw, channel, tap)) return IGNORED;
  return stopByTap(gw, tap, channel) ?? decideByTap(gw, tap, channel);
}

/** What does not address Caraka counts only as the rest of an album or paste, or as the forward after a comment. */
function overhear(gw: Gateway, message: Incoming) {
  if (message.edited) return IGNORED;
  if (joinPending(gw, message)) return undefined;
  const followsComment =
    holdsForward(message) && isServed(gw, message, message.sender.id) && sessionOfCompanion(gw, message);
  return followsComment ? accept(gw, message) : IGNORED;
}

export function receiveMessage(gw: Gateway, fact: RequestOf<'message'>, channel: string) {
  const message = { ...fact, channel };
  if (message.overheard) return overhear(gw, message);
  if (!admit(gw, channel, fact)) {
    for (const module of gw.modules) module.onUnservedMessage?.(gw, message);
    return isAllowed(gw, channel, message.sender.id) ? undefined : IGNORED;
  }
  // A code is dealt with ahead of the audit row, since the hash of so short a text would give the code away.
  if (!decideByCode(gw, message)) accept(gw, withoutCodes(gw, message));
}

function accept(gw: Gateway, message: Incoming) {
  const { chat, edited, attachments, text } = message;
  const isNewText = recordText(gw, message);
  // Some reactions arrive as an edit that changes nothing.
  if (edited && !isNewText) return;
  const command = commandIn(gw, message);
  const detail = { chat: chat.id, command: command?.name, edited, attachments: attachments?.length, ...measure(text) };
  audit(gw, 'message.received', { actor: authorOf(message) }, detail);

  if (edited) return editTask(gw, message);
  if (command?.neverWaits) {
    // A /stop must not overtake the task that it is meant for.
    for (const { seq } of pendingBriefly(gw, message)) releasePending(gw, seq);
    return route(gw, message);
  }
  if (!command && joinPending(gw, message)) return;
  if (!holdIfEarly(gw, message)) route(gw, message);
}

export function releasePending(gw: Gateway, seq: number) {
  const message = takePending(gw, seq);
  if (message && isServed(gw, message, message.sender.id)) route(gw, message);
}

function routeCommand(gw: Gateway, command: Command, received: Incoming) {
  const message = command.opensSession ? received : leaveNewThread(gw, received);
  if (command.startsWork && confirmIfStale(gw, message, { rest: message.text })) return;
  runCommand(gw, command, message);
}

function route(gw: Gateway, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const command = commandIn(gw, message);
  if (command) return routeCommand(gw, command, message);
  if (message.unsupported) return notify(gw, message, texts.unsupported(message.unsupported));
  if (!message.text.trim() && !hasMoreThanText(message)) return notify(gw, message, texts.noWords);
  const addressed = addressingOf(gw, message);
  if (confirmIfStale(gw, message, addressed)) return;
  const mayBeAnswer = !hasMoreThanText(message) && !holdsForward(message) && !message.cleared && !addressed.unknown;
  if (mayBeAnswer && decideByText(gw, message, addressed.named)) return;
  submitTask(gw, message, addressed);
}
