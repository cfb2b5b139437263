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
import { showState } from '../conversations/threads.ts';
import { isOperator } from '../people/access.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import type { Choice, ChoiceKind, Decision } from './kind.ts';
import { optionsOf, placeOfChoice } from './kind.ts';
import { rewriteCard } from './offer.ts';
import { idInButton, verifyOption } from './signing.ts';
import type { ChoiceRow } from './store.ts';
import { choiceAwaitingText, closeChoiceRow, findChoice } from './store.ts';
import { choiceTexts } from './texts.ts';

/**
 * Allows for the difference between the platform's clock, which dates a message, and this machine's, which dates a
 * choice.
 */
const CLOCK_SKEW_MS = 10_000;

const kindOf = (gw: Gateway, row: ChoiceRow) =>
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
  const subject = { actor: decidedBy, session: row.session, run: row.run };
  const detail = { choice: row.id, kind: row.kind, outcome, digest: row.digest };
  audit(gw, decidedBy ? 'choice.decided' : 'choice.closed', subject, detail);
  return true;
}

/** Shrinks the card to its outcome and takes its buttons away. */
function showOutcome(gw: Gateway, row: ChoiceRow, note: string) {
  const place = placeOfChoice(row);
  if (capabilitiesOf(gw, row.channel).edit)
    rewriteCard(gw, place, row.card, withoutCardMark(paragraphs(row.summary, note)));
  else notify(gw, place, note);
}

function afterClose(gw: Gateway, row: ChoiceRow, note: string | undefined) {
  if (note) showOutcome(gw, row, note);
  if (row.session) showState(gw, row.session);
}

function refuse(
  gw: Gateway,
  actor: string,
  why: 'forged' | 'notYours' | 'expired' | 'spent',
  row?: ChoiceRow,
): Refusal {
  auditRateLimited(gw, 'choice.refused', { actor, session: row?.session, run: row?.run }, { why, choice: row?.id });
  return { refused: true, text: choiceTexts[gw.language].refusals[why] };
}

/** Checks and applies a person's decision. Returns a refusal if the decision does not count. */
export function decide(gw: Gateway, row: ChoiceRow, decision: Omit<Decision, 'actor'>): Refusal | undefined {
  const kind = kindOf(gw, row);
  const person = decision.by.id;
  const actor = actorOf(row.channel, person);
  if (person !== row.principal || (kind?.operatorOnly && !isOperator(gw, row.channel, person)))
    return refuse(gw, actor, 'notYours', row);
  const session = findSession(gw, row.session);
  if (!kind || (session && !mayUse(gw, placeOfChoice(row), session.workspace)))
    return refuse(gw, actor, 'expired', row);
  if (!closeChoice(gw, row, decision.value, actor)) {
    const wasAnswered = row.outcome !== null && row.outcome !== 'expired';
    return refuse(gw, actor, wasAnswered ? 'spent' : 'expired', row);
  }
  afterClose(gw, row, kind.decide(gw, unsealChoice(gw, kind, row), { ...decision, actor }));
  return undefined;
}

export function decideByTap(gw: Gateway, { chat, sender, data }: RequestOf<'tap'>, channel: string) {
  const row = findChoice(gw, idInButton(data));
  const index = row && verifyOption(gw, { ...row, channel, chat: chat.id }, data);
  const option = row && index !== undefined ? optionsOf(row)[index] : undefined;
  if (!row || !option) return refuse(gw, actorOf(channel, sender.id), 'forged');
  return decide(gw, row, { by: sender, value: option.value });
}

/**
 * Treats a typed message as the answer to an open question, or as a rejection note, and returns whether it was used.
 * Typed text never approves anything. The message does not count if it predates the card or names another `workspace`.
 */
export function decideByText(gw: Gateway, message: Incoming, workspace?: string) {
  const row = choiceAwaitingText(gw, message, message.sentAt + CLOCK_SKEW_MS, workspace);
  if (!row) return false;
  const refusal = decide(gw, row, { by: message.sender, value: 'typed', typed: message.text });
  return !refusal;
}

export function withdraw(gw: Gateway, row: ChoiceRow, note: string) {
  if (closeChoice(gw, row, 'withdrawn')) showOutcome(gw, row, note);
}

export function expireChoice(gw: Gateway, id: string) {
  const row = findChoice(gw, id);
  if (!row || !closeChoice(gw, row, 'expired')) return;
  const kind = kindOf(gw, row);
  if (kind?.expire) afterClose(gw, row, kind.expire(gw, unsealChoice(gw, kind, row)));
  // No run waits for this card. If the channel cannot edit messages, the expiry is not worth a new message.
  else if (capabilitiesOf(gw, row.channel).edit) showOutcome(gw, row, choiceTexts[gw.language].expired);
}
