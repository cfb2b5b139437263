// Closes a choice: by a tap, by a typed answer, by withdrawing it, or when it expires.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { actorOf } from '../../../../shared/schema/actor.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { unseal } from '../../kernel/store/sealed.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { findSession } from '../conversations/store.ts';
import { showSessionState } from '../conversations/threads.ts';
import { isOperator } from '../people/access.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import type { Choice, ChoiceKind, Decision } from './kind.ts';
import { optionsOf, placeOfChoice } from './kind.ts';
import { rewriteCard } from './offer.ts';
import { idFromButtonData, verifyOption } from './signing.ts';
import type { ChoiceRow } from './store.ts';
import { choiceAwaitingText, closeChoiceRow, findChoice } from './store.ts';
import { choiceTexts } from './texts.ts';

/**
 * How far the chat platform's clock may be behind this machine's. The margin applies when a message's time is compared
 * with the time at which a card was offered.
 */
const CLOCK_SKEW_MS = 10_000;

const findChoiceKind = (gw: Gateway, row: ChoiceRow) =>
  gw.modules.flatMap((module) => module.choices ?? []).find(({ name }) => name === row.kind);

const unsealChoice = (gw: Gateway, kind: ChoiceKind, row: ChoiceRow): Choice => ({
  ...row,
  place: placeOfChoice(row),
  payload: row.payload && unseal(gw, kind.payload, row.payload),
});

/** Closes the choice. Returns false if it was closed already, or if the decision came too late. */
function closeChoice(gw: Gateway, row: ChoiceRow, outcome: string, decidedBy?: string) {
  if (!closeChoiceRow(gw, row.id, outcome, decidedBy)) return false;
  clearTimer(gw, 'choice', row.id);
  for (const module of gw.modules) module.onChoiceClosed?.(gw, row.id);
  const auditSubject = { actor: decidedBy, session: row.session, run: row.run };
  const auditDetail = { choice: row.id, kind: row.kind, outcome, digest: row.digest };
  audit(gw, decidedBy ? 'choice.decided' : 'choice.closed', auditSubject, auditDetail);
  return true;
}

/** Replaces the card with its summary and `note`, without buttons. If the channel cannot edit, sends `note` instead. */
function showOutcome(gw: Gateway, row: ChoiceRow, note: string) {
  const place = placeOfChoice(row);
  // A caller that only wants to remove the buttons passes the summary as `note`. Do not show it twice.
  const text = note === row.summary ? note : paragraphs(row.summary, note);
  if (capabilitiesOf(gw, row.channel).edit) rewriteCard(gw, place, row.card, withoutCardMark(text));
  else notify(gw, place, note);
}

function showClosedChoice(gw: Gateway, row: ChoiceRow, note: string | undefined) {
  if (note) showOutcome(gw, row, note);
  if (row.session) showSessionState(gw, row.session);
}

function refuseDecision(
  gw: Gateway,
  actor: string,
  why: 'forged' | 'notYours' | 'expired' | 'spent',
  row?: ChoiceRow,
): Refusal {
  auditRateLimited(gw, 'choice.refused', { actor, session: row?.session, run: row?.run }, { why, choice: row?.id });
  return { refused: true, text: choiceTexts[gw.language].refusals[why] };
}

function mayDecide(gw: Gateway, kind: ChoiceKind | undefined, { channel, principal }: ChoiceRow, deciderId: string) {
  if (deciderId === principal) return !kind?.operatorOnly || isOperator(gw, channel, deciderId);
  return Boolean(kind?.openToOperator) && isOperator(gw, channel, deciderId);
}

/** Checks and applies a person's decision. Returns a refusal if the decision does not count. */
export function decide(gw: Gateway, row: ChoiceRow, decision: Omit<Decision, 'actor'>): Refusal | undefined {
  const kind = findChoiceKind(gw, row);
  const deciderId = decision.by.id;
  const actor = actorOf(row.channel, deciderId);
  if (!mayDecide(gw, kind, row, deciderId)) return refuseDecision(gw, actor, 'notYours', row);
  const session = findSession(gw, row.session);
  if (!kind || (session && !mayUse(gw, placeOfChoice(row), session.workspace)))
    return refuseDecision(gw, actor, 'expired', row);
  if (!closeChoice(gw, row, decision.value, actor)) {
    const wasAnswered = row.outcome !== null && row.outcome !== 'expired';
    return refuseDecision(gw, actor, wasAnswered ? 'spent' : 'expired', row);
  }
  showClosedChoice(gw, row, kind.decide(gw, unsealChoice(gw, kind, row), { ...decision, actor }));
  return undefined;
}

export function decideByTap(gw: Gateway, { chat, sender, data }: RequestOf<'tap'>, channel: string) {
  const choiceRow = findChoice(gw, idFromButtonData(data));
  const optionIndex = choiceRow && verifyOption(gw, { ...choiceRow, channel, chat: chat.id }, data);
  const option = choiceRow && optionIndex !== undefined ? optionsOf(choiceRow)[optionIndex] : undefined;
  if (!choiceRow || !option) return refuseDecision(gw, actorOf(channel, sender.id), 'forged');
  return decide(gw, choiceRow, { by: sender, value: option.value });
}

/**
 * Uses a typed message as the answer to an open question, or as the reason for rejecting a request. Typed text never
 * approves anything. Returns whether the message was used. It is not used if it is older than the card, or if
 * `workspace` is given and the card belongs to another workspace.
 */
export function decideByText(gw: Gateway, message: Incoming, workspace?: string) {
  const choiceRow = choiceAwaitingText(gw, message, message.sentAt + CLOCK_SKEW_MS, workspace);
  if (!choiceRow) return false;
  const refusal = decide(gw, choiceRow, { by: message.sender, value: 'typed', typed: message.text });
  return !refusal;
}

/** Closes a choice that needs no decision any more. The outcome is `covered` if a grant has allowed its request. */
export function withdraw(
  gw: Gateway,
  choiceRow: ChoiceRow,
  note: string,
  outcome: 'withdrawn' | 'covered' = 'withdrawn',
) {
  if (closeChoice(gw, choiceRow, outcome)) showOutcome(gw, choiceRow, note);
}

export function expireChoice(gw: Gateway, id: string) {
  const choiceRow = findChoice(gw, id);
  if (!choiceRow || !closeChoice(gw, choiceRow, 'expired')) return;
  const kind = findChoiceKind(gw, choiceRow);
  if (kind?.expire) showClosedChoice(gw, choiceRow, kind.expire(gw, unsealChoice(gw, kind, choiceRow)));
  // This kind of choice has no `expire` handler, so just mark the card as expired. A channel that cannot edit messages
  // is skipped, because the expiry is not worth a new message.
  else if (capabilitiesOf(gw, choiceRow.channel).edit) showOutcome(gw, choiceRow, choiceTexts[gw.language].expired);
}

/**
 * The closing text of a card whose result follows in a message of its own. Where the card cannot be edited there is
 * none, since it would be one more message that says the same.
 */
export const noteIfEditable = (gw: Gateway, { channel }: Pick<ChoiceRow, 'channel'>, note: string) =>
  capabilitiesOf(gw, channel).edit ? note : undefined;

/** Like `withdraw`, but sends no new message if the channel cannot edit the card. Use it for unimportant cards. */
export function withdrawQuietly(gw: Gateway, choiceRow: ChoiceRow, note: string) {
  if (capabilitiesOf(gw, choiceRow.channel).edit) withdraw(gw, choiceRow, note);
  else closeChoice(gw, choiceRow, 'withdrawn');
}
