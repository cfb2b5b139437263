// Closes a choice, and shows its outcome on every delivery. decide.ts closes one by a vote, and this file for any other
// reason.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { literal, paragraphs } from '../../../../shared/markdown/write.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { notify } from '../conversations/messages.ts';
import { showSessionState } from '../conversations/threads.ts';
import { placeOfDelivery, rewriteCard } from './deliver.ts';
import { sessionLabelFor } from './draw.ts';
import { type Choice, kindOf, unsealChoice } from './kind.ts';
import { type ChoiceRow, closeChoiceRow, type Delivery, deliveriesOf, findChoice } from './store.ts';
import { choiceTexts } from './texts.ts';
import { needsMoreThanOwner, tallyOf } from './voters.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** A card of the choice is being replaced by `note`, which is not stored. */
    onOutcomeShown?(gw: Gateway, choice: string, note: string): void;
  }
}

/** Closes the choice. Returns false if it was closed already, or if the decision came too late. */
export function closeChoice(gw: Gateway, row: ChoiceRow, outcome: string, decidedBy?: string) {
  if (!closeChoiceRow(gw, row.id, outcome, decidedBy)) return false;
  clearTimer(gw, 'choice', row.id);
  for (const module of gw.modules) module.onChoiceClosed?.(gw, row.id);
  const auditSubject = { actor: decidedBy, session: row.session, run: row.run };
  const auditDetail = { choice: row.id, kind: row.kind, outcome, digest: row.digest };
  audit(gw, decidedBy ? 'choice.decided' : 'choice.closed', auditSubject, auditDetail);
  return true;
}

/** Replaces a card with its summary and `note`, without buttons. If the channel cannot edit, sends `note` instead. */
export function showOutcomeAt(gw: Gateway, row: ChoiceRow, delivery: Delivery, note: string) {
  const place = placeOfDelivery(row, delivery);
  for (const module of gw.modules) module.onOutcomeShown?.(gw, row.id, note);
  // A caller that only wants to remove the buttons passes the summary as `note`. Do not show it twice.
  const text = paragraphs(sessionLabelFor(gw, row, delivery), note !== row.summary && row.summary, note);
  if (capabilitiesOf(gw, delivery.channel).edit) rewriteCard(gw, place, delivery.card, { text: withoutCardMark(text) });
  else notify(gw, place, delivery.why === 'own' ? note : text);
}

const liveDeliveriesOf = (gw: Gateway, row: ChoiceRow) => deliveriesOf(gw, row.id).filter(({ ending }) => !ending);

/**
 * Shows `note` on each delivery that no newer card has replaced. Where there were several, each must also name who
 * decided, and none may keep its buttons for want of a note.
 */
export function showClosedChoice(gw: Gateway, row: ChoiceRow, note: string | undefined, deciderNames?: string) {
  const texts = choiceTexts[gw.language];
  const deliveries = deliveriesOf(gw, row.id);
  const namesDecider = deciderNames && note?.includes(literal(deciderNames));
  const byWhom = deciderNames && !namesDecider && texts.decidedBy(deciderNames);
  const text = deliveries.length > 1 ? paragraphs(note, byWhom) || texts.closed : note;
  for (const delivery of deliveries) if (text && !delivery.ending) showOutcomeAt(gw, row, delivery, text);
  if (row.session) showSessionState(gw, row.session);
}

/** Shows `note` where the card can be edited. Elsewhere it is not worth a new message. */
function showQuietly(gw: Gateway, row: ChoiceRow, note: string) {
  for (const delivery of liveDeliveriesOf(gw, row))
    if (capabilitiesOf(gw, delivery.channel).edit) showOutcomeAt(gw, row, delivery, note);
}

/** Closes a choice that needs no decision any more. The outcome is `covered` if a grant has allowed its request. */
export function withdraw(gw: Gateway, row: ChoiceRow, note: string, outcome: 'withdrawn' | 'covered' = 'withdrawn') {
  if (!closeChoice(gw, row, outcome)) return;
  for (const delivery of liveDeliveriesOf(gw, row)) showOutcomeAt(gw, row, delivery, note);
}

/** Like `withdraw`, but sends no new message if the channel cannot edit the card. Use it for unimportant cards. */
export function withdrawQuietly(gw: Gateway, row: ChoiceRow, note: string) {
  if (closeChoice(gw, row, 'withdrawn')) showQuietly(gw, row, note);
}

/** Names those whose taps an expired choice lacked, unless it needed only its owner's. */
export function describeMissingVotes(gw: Gateway, choice: Choice) {
  const tally = tallyOf(gw, choice);
  const names = tally.awaited.flat().map(({ name }) => name);
  return (
    names.length > 0 &&
    needsMoreThanOwner(gw, choice, tally) &&
    choiceTexts[gw.language].noAnswerFrom([...new Set(names)])
  );
}

export function expireChoice(gw: Gateway, id: string) {
  const row = findChoice(gw, id);
  if (!row || !closeChoice(gw, row, 'expired')) return;
  const expire = kindOf(gw, row)?.expire;
  const { expired } = choiceTexts[gw.language];
  if (!expire) return showQuietly(gw, row, expired);
  const choice = unsealChoice(gw, row);
  const note = paragraphs(describeMissingVotes(gw, choice), expire(gw, choice));
  showClosedChoice(gw, row, note || (deliveriesOf(gw, id).length > 1 ? expired : undefined));
}

/**
 * The closing text of a card whose result follows in a message of its own. Where the card cannot be edited there is
 * none, since it would be one more message that says the same.
 */
export const noteIfEditable = (gw: Gateway, { channel }: Pick<ChoiceRow, 'channel'>, note: string) =>
  capabilitiesOf(gw, channel).edit ? note : undefined;
