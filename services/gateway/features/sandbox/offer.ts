// Suggests turning the sandbox on, after a task that needed permission cards, if the operator has not yet chosen on or
// off. The suggestion is made once per installation, not per workspace, and no task waits for the answer.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { EndState } from '../../../../shared/schema/rows.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { findChoice, openChoices } from '../../core/choices/store.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { askerAt, isPermitted, operatorChatsNear } from '../../core/people/access.ts';
import type { Run } from '../../core/runs/store.ts';
import { sandboxSettingOf } from '../../core/workspaces/sandbox.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { hadPermissionCard, markSandboxOffered, wasSandboxOffered } from './store.ts';
import { offerSandboxSwitch, sandboxSwitchChoice } from './switch.ts';
import { sandboxTexts } from './texts.ts';

/** Marks a `sandbox.check` order as the check that comes before the operator is offered the sandbox. */
export const OfferCheckMemo = z.object({ for: z.literal('offer'), operator: z.string().optional() });

const shouldOfferSandbox = (gw: Gateway, workspace: string) =>
  !wasSandboxOffered(gw) &&
  sandboxSettingOf(gw, workspace) === undefined &&
  !openChoices(gw, { kind: sandboxSwitchChoice.name }).length;

const chatsToOffer = (gw: Gateway, workspace: string, channel: string) =>
  operatorChatsNear(gw, 'operate', workspace, channel).filter((chat) => isPermitted(gw, chat, 'change'));

/** When a run ends and the sandbox should be offered, first asks the runner whether the sandbox would work. */
export function checkSandboxBeforeOffer(gw: Gateway, run: Run, state: EndState) {
  const workspace = mainWorkspaceOf(run.workspace);
  // Skip a task with forwarded text: it needs cards even in the sandbox, so the sandbox would not have helped.
  if (state !== 'done' || run.origin === 'forward' || !run.agent) return;
  if (!shouldOfferSandbox(gw, workspace) || !hadPermissionCard(gw, run.id)) return;
  const runPlace = placeFor(gw, run);
  // The terminal gets no offer: an open card there would take the input that was meant as the next task.
  if (runPlace.channel === TERMINAL_ACCOUNT.channel) return;
  // If an operator sent the task, make the offer in that chat: the bot may be unable to write to their direct chat.
  const isFromOperator = isPermitted(gw, askerAt(runPlace, run.sender), 'operate', workspace);
  const place = isFromOperator ? runPlace : chatsToOffer(gw, workspace, runPlace.channel)[0];
  if (!place) return;
  const operator = isFromOperator ? run.sender : place.chat.id;
  if (!isPermitted(gw, askerAt(place, operator), 'change')) return;
  const memo = { for: 'offer', operator } satisfies z.infer<typeof OfferCheckMemo>;
  orderRunner(gw, { type: 'sandbox.check', workspace, agent: run.agent }, { place, memo });
}

export function offerSandbox(gw: Gateway, workspace: string, place: Place, operator = place.chat.id) {
  if (!shouldOfferSandbox(gw, workspace) || !isPermitted(gw, askerAt(place, operator), 'operate', workspace)) return;
  const texts = sandboxTexts[gw.language];
  const text = paragraphs(texts.offer(workspace), texts.fromNextTask);
  const alsoTo = chatsToOffer(gw, workspace, place.channel).filter(({ chat }) => chat.id !== operator);
  offerSandboxSwitch(gw, { workspace, place, principal: operator, alsoTo, turnsOn: true, text });
}

/** Records that the sandbox has been offered, once any card that turns it on or off has been delivered. */
export function recordSandboxOfferIfSent(gw: Gateway, result: ResultOf<'send'>, { card }: OrderContext) {
  if (card && result.type === 'sent' && findChoice(gw, card)?.kind === sandboxSwitchChoice.name) markSandboxOffered(gw);
}
