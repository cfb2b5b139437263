// Receives messages and taps: checks the sender, applies any wait, and routes to a command, a card's answer or a task.

import { actorOf } from '../../../../shared/base/actor.ts';
import type { ReplyOf, RequestOf } from '../../../../shared/wire/messages.ts';
import { parseAddressedMessage } from '../../core/addressing/at-name.ts';
import { decideByCode, mayAnswerOpenCard, withoutCodes } from '../../core/choices/codes.ts';
import { decideByTap, decideByText } from '../../core/choices/decide.ts';
import { isServed } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { setChatHeld } from '../../core/conversations/delivery.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf, hasForward, hasMoreThanText } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { discardUnusedThread } from '../../core/conversations/threads.ts';
import { refuseOutsideOwnWorkspaces } from '../../core/conversations/workspace-limit.ts';
import { findPerson } from '../../core/people/access.ts';
import { findSessionOfPairedForward, submitTask } from '../../core/runs/submit.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { findCommandInMessage, runCommand } from './commands.ts';
import { editTask } from './edits.ts';
import { appendToPendingMessage, deferIfNeeded, pendingMessagesDueSoon, takePendingMessage } from './pending.ts';
import { confirmIfStale } from './stale.ts';
import { stopByTap } from './stop-tap.ts';
import { recordTextHash } from './store.ts';
import { intakeTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Sees each message first, even a stranger's. If it returns true, nothing else is done with the message. */
    interceptMessage?(gw: Gateway, message: Incoming): boolean;
    /** Handles a served person's tap on a button that is not a choice's. Returns undefined for any other button. */
    interceptTap?(gw: Gateway, tap: RequestOf<'tap'>, channel: string): ReplyOf<'tap'> | undefined;
  }
}

/**
 * Returns whether the sender is served in this chat. Others get no reply, so they do not learn that Caraka is there.
 */
function admitSender(gw: Gateway, channel: string, { type, chat, sender }: RequestOf<'message' | 'tap'>) {
  if (isServed(gw, { channel, chat }, sender.id)) {
    setChatHeld(gw, { channel, chat }, false);
    return true;
  }
  const event = findPerson(gw, channel, sender.id) ? 'chat.refused' : 'stranger.refused';
  auditRateLimited(gw, event, { actor: actorOf(channel, sender.id) }, { chat: chat.id, sent: type });
  return false;
}

export function receiveTap(gw: Gateway, tap: RequestOf<'tap'>, channel: string) {
  if (!admitSender(gw, channel, tap)) return IGNORED;
  const reply = gw.modules.map((module) => module.interceptTap?.(gw, tap, channel)).find(Boolean);
  return reply ?? stopByTap(gw, tap, channel) ?? decideByTap(gw, tap, channel);
}

/**
 * Handles a room message that is not addressed to Caraka. The message is ignored, unless it continues an album or a
 * split paste, or is a forward sent right after the sender's comment to Caraka.
 */
function receiveOverheard(gw: Gateway, message: Incoming) {
  if (message.edited) return IGNORED;
  if (appendToPendingMessage(gw, message)) return undefined;
  const followsComment =
    hasForward(message) && isServed(gw, message, message.sender.id) && findSessionOfPairedForward(gw, message);
  return followsComment ? acceptMessage(gw, message) : IGNORED;
}

export function receiveMessage(gw: Gateway, fact: RequestOf<'message'>, channel: string) {
  const message = { ...fact, channel };
  if (message.ambiguous && !findCommandInMessage(gw, message) && !mayAnswerOpenCard(gw, message)) return IGNORED;
  if (gw.modules.some((module) => module.interceptMessage?.(gw, message))) return undefined;
  if (message.overheard) return receiveOverheard(gw, message);
  if (!admitSender(gw, channel, fact)) {
    for (const module of gw.modules) module.onUnservedMessage?.(gw, message);
    return findPerson(gw, channel, message.sender.id) ? undefined : IGNORED;
  }
  // Check for a card's reply code before auditing the message. The audit log stores a hash of the text, and the hash of
  // a short code could be reversed.
  if (!decideByCode(gw, message)) acceptMessage(gw, withoutCodes(gw, message));
}

function acceptMessage(gw: Gateway, message: Incoming) {
  const { chat, edited: isEdit, attachments, text } = message;
  const isNewText = recordTextHash(gw, message);
  // Some chat apps report an emoji reaction as an edit. Ignore an edit that leaves the text unchanged.
  if (isEdit && !isNewText) return;
  const command = findCommandInMessage(gw, message);
  const auditDetail = {
    chat: chat.id,
    command: command?.name,
    edited: isEdit,
    attachments: attachments?.length,
    ...lengthAndHash(text),
  };
  audit(gw, 'message.received', { actor: authorOf(message) }, auditDetail);

  if (isEdit) return editTask(gw, message);
  if (command?.neverWaits) {
    // Release the sender's pending messages first, so that /stop does not overtake the task that it should stop.
    for (const { seq } of pendingMessagesDueSoon(gw, message)) releasePendingMessage(gw, seq);
    return routeMessage(gw, message);
  }
  if (!command && appendToPendingMessage(gw, message)) return;
  if (!deferIfNeeded(gw, message)) routeMessage(gw, message);
}

export function releasePendingMessage(gw: Gateway, seq: number) {
  const message = takePendingMessage(gw, seq);
  if (message && isServed(gw, message, message.sender.id)) routeMessage(gw, message);
}

function routeCommand(gw: Gateway, command: Command, receivedMessage: Incoming) {
  const message = command.opensSession ? receivedMessage : discardUnusedThread(gw, receivedMessage);
  if (command.startsWork && confirmIfStale(gw, message, { rest: message.text })) return;
  runCommand(gw, command, message);
}

function routeMessage(gw: Gateway, message: Incoming) {
  if (refuseOutsideOwnWorkspaces(gw, message)) return;
  const texts = intakeTexts[gw.language];
  const command = findCommandInMessage(gw, message);
  if (command) return routeCommand(gw, command, message);
  if (message.unsupported) return notify(gw, message, texts.unsupported(message.unsupported));
  if (!message.text.trim() && !hasMoreThanText(message)) return notify(gw, message, texts.noWords);
  const addressedText = parseAddressedMessage(gw, message);
  if (confirmIfStale(gw, message, addressedText)) return;
  const mayBeAnswer = !hasMoreThanText(message) && !hasForward(message) && !message.cleared && !addressedText.unknown;
  if (mayBeAnswer && decideByText(gw, message, addressedText.named)) return;
  submitTask(gw, message, addressedText);
}
