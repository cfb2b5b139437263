// Takes a person's vote on a choice, by a tap or a typed answer, and closes the choice once its quorum is met.

import { actorOf } from '../../../../shared/base/actor.ts';
import type { Sender } from '../../../../shared/wire/channel.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { findSession } from '../conversations/store.ts';
import { askerAt, findPerson, isPermitted } from '../people/access.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import { closeChoice, showClosedChoice } from './close.ts';
import { deliverToAwaited, placeOfDelivery, redrawDeliveries } from './deliver.ts';
import { describeTally, optionsAt, signedFieldsOf } from './draw.ts';
import { declines, kindOf, optionsOf, placeOfChoice, unsealChoice } from './kind.ts';
import { findApprovers, sufficientSets } from './quorum.ts';
import { idFromButtonData, verifyOption } from './signing.ts';
import {
  type ChoiceRow,
  type Delivery,
  deliveriesOf,
  deliveryAwaitingText,
  findChoice,
  findDelivery,
  insertVote,
} from './store.ts';
import { choiceTexts } from './texts.ts';
import { isVoter, recipientOf, storedNameOf, type Tally, tallyOf } from './voters.ts';

/**
 * How far the chat platform's clock may be behind this machine's. The margin applies when a message's time is compared
 * with the time at which a card was offered.
 */
const CLOCK_SKEW_MS = 10_000;

interface Answer {
  by: Sender;
  /** The value of the option that was picked, or the string 'typed' if the person typed an answer instead. */
  value: string;
  typed?: string;
}

function refuseDecision(
  gw: Gateway,
  actor: string,
  why: keyof typeof choiceTexts.en.refusals,
  row?: ChoiceRow,
): Refusal {
  auditRateLimited(gw, 'choice.refused', { actor, session: row?.session, run: row?.run }, { why, choice: row?.id });
  return { refused: true, text: choiceTexts[gw.language].refusals[why] };
}

/** Closes the choice with this answer, which was given at `delivery`, and lets its kind act on it. */
export function conclude(gw: Gateway, row: ChoiceRow, delivery: Delivery, answer: Answer) {
  const actor = actorOf(delivery.channel, answer.by.id);
  if (!closeChoice(gw, row, answer.value, actor)) return;
  const decision = { ...answer, actor, place: placeOfDelivery(row, delivery) };
  showClosedChoice(gw, row, kindOf(gw, row)?.decide(gw, unsealChoice(gw, row), decision), answer.by.name);
}

/** The names of the people whose votes meet the quorum, as a card shows them. Undefined while it is not met. */
export function namesOfApprovers(gw: Gateway, { quorum, votes }: Tally) {
  const nameOf = (person: object) => votes.find((vote) => vote.person === person)?.name ?? '';
  const approvers = findApprovers(quorum, votes);
  return approvers && choiceTexts[gw.language].together(approvers.map(nameOf));
}

/** Why the sender cannot vote at this delivery, whatever their answer. */
function whyDeliveryRefuses(gw: Gateway, row: ChoiceRow, delivery: Delivery, senderId: string) {
  const kind = kindOf(gw, row);
  const place = placeOfDelivery(row, delivery);
  const workspace = findSession(gw, row.session)?.workspace;
  const mayTapOthers = kind?.openToOperator && isPermitted(gw, askerAt(place, senderId), 'operate', workspace);
  if (senderId !== delivery.recipient && !mayTapOthers) {
    const isTheirs = (other: Delivery) =>
      !other.ending &&
      recipientOf(gw, other) === findPerson(gw, delivery.channel, senderId) &&
      optionsAt(row, other).length;
    return !row.closedAt && deliveriesOf(gw, row.id).some(isTheirs) ? 'yoursIsElsewhere' : 'notYours';
  }
  if (!kind || (workspace && !mayUse(gw, placeOfChoice(row), workspace))) return 'expired';
  if (row.closedAt) return row.outcome === 'expired' ? 'expired' : 'spent';
  if (row.expiresAt <= Date.now()) return 'expired';
  return delivery.ending === 'void' ? 'notYours' : undefined;
}

/** Checks and counts a person's answer to a delivery. Returns a refusal if it does not count. */
export function decide(gw: Gateway, delivery: Delivery, answer: Answer): Refusal | undefined {
  const { by, value } = answer;
  const actor = actorOf(delivery.channel, by.id);
  const row = findChoice(gw, delivery.choice);
  const why = row ? whyDeliveryRefuses(gw, row, delivery, by.id) : 'expired';
  if (!row || why) return refuseDecision(gw, actor, why ?? 'expired', row);

  const choice = unsealChoice(gw, row);
  const person = findPerson(gw, delivery.channel, by.id);
  const isDeclining = optionsOf(row).some((option) => option.value === value && declines(option));
  // Whoever is asked to agree may decline instead, and one such vote is enough.
  const { quorum } = tallyOf(gw, choice, isDeclining ? undefined : value);
  if (!isVoter(quorum, person)) return refuseDecision(gw, actor, 'notYours', row);
  if (!isDeclining && !sufficientSets(quorum).length) return refuseDecision(gw, actor, 'noSecond', row);

  // A chat app's display name is chosen by its user, so it could pass for somebody else's.
  const name = storedNameOf(person) ?? by.name;
  const vote = { choice: row.id, channel: delivery.channel, voter: by.id, person: storedNameOf(person), name, value };
  const isNewVote = insertVote(gw, vote);
  const tally = tallyOf(gw, choice, value);
  const deciderNames = isDeclining ? name : namesOfApprovers(gw, tally);
  if (deciderNames !== undefined) {
    conclude(gw, row, delivery, { ...answer, by: { id: by.id, name: deciderNames } });
    return undefined;
  }
  const auditDetail = { choice: row.id, kind: row.kind, outcome: value, digest: row.digest };
  if (isNewVote) audit(gw, 'choice.voted', { actor, session: row.session, run: row.run }, auditDetail);
  redrawDeliveries(gw, choice, tally);
  if (!capabilitiesOf(gw, delivery.channel).edit)
    notify(gw, placeOfDelivery(row, delivery), describeTally(gw, choice, delivery, tally));
  deliverToAwaited(gw, choice, tally);
  return undefined;
}

export function decideByTap(gw: Gateway, { chat, sender, data }: RequestOf<'tap'>, channel: string) {
  const delivery = findDelivery(gw, idFromButtonData(data));
  const row = findChoice(gw, delivery?.choice);
  const optionIndex =
    delivery && row && verifyOption(gw, { ...signedFieldsOf(row, delivery), channel, chat: chat.id }, data);
  const option = row && optionIndex !== undefined ? optionsOf(row)[optionIndex] : undefined;
  if (!delivery || !option) return refuseDecision(gw, actorOf(channel, sender.id), 'forged');
  return decide(gw, delivery, { by: sender, value: option.value });
}

/**
 * Uses a typed message as the answer to an open question, or as the reason for rejecting a request. Typed text never
 * approves anything. Returns whether the message was used. It is not used if it is older than the card, or if
 * `workspace` is given and the card belongs to another workspace.
 */
export function decideByText(gw: Gateway, message: Incoming, workspace?: string) {
  const delivery = deliveryAwaitingText(gw, message, message.sentAt + CLOCK_SKEW_MS, workspace);
  return Boolean(delivery && !decide(gw, delivery, { by: message.sender, value: 'typed', typed: message.text }));
}
