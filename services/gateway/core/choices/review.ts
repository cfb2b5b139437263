// Brings the open choices in line with the config, after people or their rights have changed.

import { may } from '../../../../shared/config/rights.ts';
import type { Gateway } from '../../kernel/context.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { closeChoice, showClosedChoice, showOutcomeAt, withdrawQuietly } from './close.ts';
import { conclude, namesOfApprovers } from './decide.ts';
import { deliverToAwaited, redrawDeliveries } from './deliver.ts';
import { optionsAt } from './draw.ts';
import { type Choice, kindOf, optionsOf, unsealChoice } from './kind.ts';
import { type ChoiceRow, type Delivery, deliveriesOf, endDelivery, findChoice, openChoices } from './store.ts';
import { choiceTexts } from './texts.ts';
import { isVoter, needsMoreThanOwner, recipientOf, type Tally, tallyOf, workspaceOfChoice } from './voters.ts';

/** Whether a delivery's person may still have it: as a voter if it has buttons, and otherwise as one who may see it. */
function isStillTheirs(gw: Gateway, choice: Choice, delivery: Delivery, { quorum }: Tally) {
  const person = recipientOf(gw, delivery);
  if (delivery.why !== 'own' && optionsAt(choice, delivery).length) return isVoter(quorum, person);
  return may(person, 'read', { workspace: workspaceOfChoice(gw, choice) });
}

/** Closes a choice that nobody may decide any more. */
function voidChoice(gw: Gateway, row: ChoiceRow, choice: Choice) {
  const refuse = kindOf(gw, row)?.refuse;
  if (!refuse) withdrawQuietly(gw, row, choiceTexts[gw.language].void);
  else if (closeChoice(gw, row, 'withdrawn')) showClosedChoice(gw, row, refuse(gw, choice));
}

function reviewChoice(gw: Gateway, row: ChoiceRow) {
  const choice = unsealChoice(gw, row);
  const latestTally = tallyOf(gw, choice);
  const deliveries = deliveriesOf(gw, row.id).filter(({ ending }) => !ending);
  const lastVote = latestTally.votes.at(-1);
  const approverNames = namesOfApprovers(gw, latestTally);
  const lastVoted = deliveries.find(
    ({ channel, recipient }) => channel === lastVote?.channel && recipient === lastVote.voter,
  );
  if (approverNames && lastVoted)
    return conclude(gw, row, lastVoted, {
      by: { id: lastVoted.recipient, name: approverNames },
      value: latestTally.value,
    });

  // If the option that was voted for has lost its quorum, the first option may still have one.
  const tally = latestTally.awaited.length ? latestTally : tallyOf(gw, choice, optionsOf(row)[0]?.value);
  const lostDeliveries = deliveries.filter((delivery) => !isStillTheirs(gw, choice, delivery, tally));
  const isStuck = row.request ? !tally.awaited.length : !tally.quorum.deciders.length;
  if (isStuck || lostDeliveries.length === deliveries.length) return voidChoice(gw, row, choice);
  for (const delivery of lostDeliveries) {
    endDelivery(gw, delivery.id, 'void');
    if (capabilitiesOf(gw, delivery.channel).edit) showOutcomeAt(gw, row, delivery, choiceTexts[gw.language].void);
  }
  if (lostDeliveries.length && needsMoreThanOwner(gw, choice, tally)) redrawDeliveries(gw, choice, tally);
  if (tally.votes.length || kindOf(gw, row)?.needs === 'approve') deliverToAwaited(gw, choice, tally);
}

export function reviewOpenChoices(gw: Gateway) {
  // Closing one choice can close others, so each is looked up again.
  for (const { id } of openChoices(gw, {})) {
    const row = findChoice(gw, id);
    if (row && !row.closedAt && kindOf(gw, row)) reviewChoice(gw, row);
  }
}
