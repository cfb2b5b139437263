// Receives messages and taps: checks the sender, applies any wait, and routes to a command, a card's answer or a task.

import { actorOf } from '../../../../shared/schema/actor.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { parseAddressedMessage } from '../../core/addressing/at-name.ts';
import { decideByTap, decideByText } from '../../core/choices/close.ts';
import { decideByCode, withoutCodes } from '../../core/choices/codes.ts';
import { isServed } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { setChatHeld } from '../../core/conversations/delivery.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf, hasForward, hasMoreThanText } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { discardUnusedThread } from '../../core/conversations/threads.ts';
import { isAllowed } from '../../core/people/access.ts';
import { findSessionOfPairedForward, submitTask } from '../../core/runs/submit.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { commandIn, runCommand } from './commands.ts';
import { editTask } from './edits.ts';
import { deferIfNeeded, joinPending, pendingMessagesDueSoon, takePending } from './pending.ts';
import { confirmIfStale } from './stale.ts';
import { stopByTap } from './stop-tap.ts';
import { recordTextHash } from './store.ts';
import { intakeTexts } from './texts.ts';

/**
 * Returns whether the sender is served in this chat. Others get no reply, so they do not learn that Caraka is there.
 */
function admit(gw: Gateway, channel: string, { type, chat, sender }: RequestOf<'message' | 'tap'>) {
  if (isServed(gw, { channel, chat }, sender.id)) {
    setChatHeld(gw, { channel, chat }, false);
    return true;
  }
  const event = isAllowed(gw, channel, sender.id) ? 'chat.refused' : 'stranger.refused';
  auditRateLimited(gw, event, { actor: actorOf(channel, sender.id) }, { chat: chat.id, sent: type });
  return false;
}

export function receiveTap(gw: Gateway, tap: RequestOf<'tap'>, channel: string) {
  if (!admit(gw, channel, tap)) return IGNORED;
  return stopByTap(gw, tap, channel) ?? decideByTap(gw, tap, channel);
}

/**
 * Handles a room message that does not address Caraka. It is ignored unless it continues an album or a paste, or is a
 * forward that follows the sender's comment.
 */
function receiveOverheard(gw: Gateway, message: Incoming) {
  if (message.edited) return IGNORED;
  if (joinPending(gw, message)) return undefined;
  const followsComment =
    hasForward(message) && isServed(gw, message, message.sender.id) && findSessionOfPairedForward(gw, message);
  return followsComment ? acceptMessage(gw, message) : IGNORED;
}

export function receiveMessage(gw: Gateway, fact: RequestOf<'message'>, channel: string) {
  const message = { ...fact, channel };
  if (message.overheard) return receiveOverheard(gw, message);
  if (!admit(gw, channel, fact)) {
    for (const module of gw.modules) module.onUnservedMessage?.(gw, message);
    return isAllowed(gw, channel, message.sender.id) ? undefined : IGNORED;
  }
  // Handle a reply code before the audit row is written, since the hash of so short a text would reveal the code.
  if (!decideByCode(gw, message)) acceptMessage(gw, withoutCodes(gw, message));
}

function acceptMessage(gw: Gateway, message: Incoming) {
  const { chat, edited, attachments, text } = message;
  const isNewText = recordTextHash(gw, message);
  // Some reactions arrive as an edit that changes nothing.
  if (edited && !isNewText) return;
  const command = commandIn(gw, message);
  const detail = {
    chat: chat.id,
    command: command?.name,
    edited,
    attachments: attachments?.length,
    ...lengthAndHash(text),
  };
  audit(gw, 'message.received', { actor: authorOf(message) }, detail);

  if (edited) return editTask(gw, message);
  if (command?.neverWaits) {
    // Release the sender's pending messages first, so that /stop does not overtake the task that it should stop.
    for (const { seq } of pendingMessagesDueSoon(gw, message)) releasePending(gw, seq);
    return routeMessage(gw, message);
  }
  if (!command && joinPending(gw, message)) return;
  if (!deferIfNeeded(gw, message)) routeMessage(gw, message);
}

export function releasePending(gw: Gateway, seq: number) {
  const message = takePending(gw, seq);
  if (message && isServed(gw, message, message.sender.id)) routeMessage(gw, message);
}

function routeCommand(gw: Gateway, command: Command, receivedMessage: Incoming) {
  const message = command.opensSession ? receivedMessage : discardUnusedThread(gw, receivedMessage);
  if (command.startsWork && confirmIfStale(gw, message, { rest: message.text })) return;
  runCommand(gw, command, message);
}

function routeMessage(gw: Gateway, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const command = commandIn(gw, message);
  if (command) return routeCommand(gw, command, message);
  if (message.unsupported) return notify(gw, message, texts.unsupported(message.unsupported));
  if (!message.text.trim() && !hasMoreThanText(message)) return notify(gw, message, texts.noWords);
  const addressedText = parseAddressedMessage(gw, message);
  if (confirmIfStale(gw, message, addressedText)) return;
  const mayBeAnswer = !hasMoreThanText(message) && !hasForward(message) && !message.cleared && !addressedText.unknown;
  if (mayBeAnswer && decideByText(gw, message, addressedText.named)) return;
  submitTask(gw, message, addressedText);
}
