// Offers the sandbox to an operator who has not decided about it, after a task that needed cards. A setup gets this
// offer only once, whatever the number of its workspaces, and no task waits for the answer.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { EndState } from '../../../../shared/schema/rows.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { findChoice, openChoices } from '../../core/choices/store.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { isReadOnly, operatorChat, operatorChatsOnApps } from '../../core/people/access.ts';
import type { Run } from '../../core/runs/store.ts';
import { sandboxSettingOf } from '../../core/workspaces/sandbox.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { hadPermissionCard, markSandboxOffered, wasSandboxOffered } from './store.ts';
import { offerSwitch, switchChoice } from './switch.ts';
import { sandboxTexts } from './texts.ts';

/** The memo of a `sandbox.check` order that decides whether the offer is made. */
export const OfferCheck = z.object({ for: z.literal('offer') });

const isOfferDue = (gw: Gateway, workspace: string) =>
  !wasSandboxOffered(gw) &&
  sandboxSettingOf(gw, workspace) === undefined &&
  !openChoices(gw, { kind: switchChoice.name }).length;

/** Asks the runner whether the sandbox would work, if this run's end is the moment for the offer. */
export function checkBeforeOffer(gw: Gateway, run: Run, state: EndState) {
  const workspace = mainWorkspaceOf(run.workspace);
  // A forward would have needed its cards in the sandbox too.
  if (state !== 'done' || run.origin === 'forward' || !run.agent) return;
  if (!isOfferDue(gw, workspace) || !hadPermissionCard(gw, run.id)) return;
  const runPlace = placeFor(gw, run);
  // The terminal gets no offer: an open card there would take the input that was meant as the next task.
  const directChat = operatorChatsOnApps(gw).find(({ channel }) => channel === runPlace.channel);
  if (!directChat) return;
  const operator = directChat.chat.id;
  // The operator's own task gets the offer beside it, since a bot may be unable to write to their direct chat.
  const place = run.sender === operator ? runPlace : directChat;
  if (isReadOnly(gw, place, operator)) return;
  const memo = { for: 'offer' } satisfies z.infer<typeof OfferCheck>;
  orderRunner(gw, { type: 'sandbox.check', workspace, agent: run.agent }, { place, memo });
}

export function offerSandbox(gw: Gateway, workspace: string, place: Place) {
  if (!isOfferDue(gw, workspace)) return;
  const texts = sandboxTexts[gw.language];
  const text = paragraphs(texts.offer(workspace), texts.fromNextTask);
  offerSwitch(gw, { workspace, place, principal: operatorChat(gw, place.channel).chat.id, turnsOn: true, text });
}

/** Counts the offer as made once the operator has been sent any card that switches the sandbox. */
export function noteDeliveredOffer(gw: Gateway, result: ResultOf<'send'>, { card }: OrderContext) {
  if (card && result.type === 'sent' && findChoice(gw, card)?.kind === switchChoice.name) markSandboxOffered(gw);
}
