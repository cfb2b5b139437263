// Brings a confirmed invitation into effect. The runner edits config.yaml, and the gateway applies that like any edit.
// The invitation's row lasts until its person is served, so a killed process neither loses nor repeats a step.
import { hasAddition, withAddition } from '../../../../shared/config/additions.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { failureTextOf, tellOperators } from '../../core/conversations/messages.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { giveOrder } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { afterCommit, tryToCommit } from '../../kernel/transactions/transactions.ts';
import { closeInvitation, laneOf, STEP_MS } from './lifecycle.ts';
import { additionOf, confirmedInvitations, findInvitation, type Invitation, markConfirmed } from './store.ts';
import { invitationTexts } from './texts.ts';

export function admit(gw: Gateway, row: Invitation) {
  markConfirmed(gw, row.id, Date.now() + STEP_MS);
  const order = { type: 'person.add', invitation: row.id, addition: additionOf(row) } as const;
  giveOrder(gw, RUNNER, { order }, { lane: laneOf(row) });
}

export const withConfirmedPeople = (gw: Gateway, config: Config) =>
  confirmedInvitations(gw).map(additionOf).reduce(withAddition, config);

/** Closes each confirmed invitation whose person is now served, and tells both sides. */
export function welcomeAddedPeople(gw: Gateway) {
  for (const row of confirmedInvitations(gw)) {
    const addition = additionOf(row);
    if (!hasAddition(gw.config, addition)) continue;
    closeInvitation(gw, row, 'joined');
    tellOperators(gw, invitationTexts[gw.language].joined(row.name, titleOfChannel(gw, addition.channel)));
  }
}

export function onPersonWritten(gw: Gateway, result: ResultOf<'person.add'>, { order }: OutboxEntry<'person.add'>) {
  const texts = invitationTexts[gw.language];
  const row = findInvitation(gw, order.invitation);
  if (!row) return;
  if (result.type !== 'done') {
    closeInvitation(gw, row, 'failed');
    return tellOperators(gw, texts.notAdded(row.name, failureTextOf(gw, result)));
  }
  afterCommit(gw, () => {
    for (const module of gw.modules) module.onConfigFileChanged?.(gw);
    tryToCommit(gw, 'invitation', () => {
      welcomeAddedPeople(gw);
      if (findInvitation(gw, row.id)) tellOperators(gw, texts.waits(row.name));
    });
  });
}
