// The confirmation card for an undo. It carries the plan's digest, so the runner does only what the card showed.

import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf, runnerOn } from '../../kernel/machines/routing.ts';
import { announceWait, giveOrder, orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import {
  auditDetailOf,
  auditRefusal,
  auditSubjectOf,
  refuseIfNotAllowed,
  targetsOf,
  turnsOf,
  UndoRequest,
  undoLaneOf,
} from './request.ts';
import { undoTexts } from './texts.ts';

/** Has the runner plan the undo, so that its card can be shown. If the request is refused, tells the chat why. */
export function planUndo(gw: Gateway, place: Place, request: UndoRequest): undefined {
  const refusal = refuseIfNotAllowed(gw, place, request);
  if (refusal) return notify(gw, place, refusal);
  const { workspace } = request;
  orderAnyRunner(gw, { type: 'undo.plan', workspace, targets: targetsOf(request) }, { place, memo: request });
}

/**
 * Offers the card for an undo's plan. If the runner could make no plan, as when later edits conflict, tells the chat
 * why.
 */
export function showPlan(gw: Gateway, place: Place, request: UndoRequest, result: ResultOf<'undo.plan'>) {
  const texts = undoTexts[gw.language];
  if (result.type === 'failed') {
    auditRefusal(gw, place, request, result.text);
    notify(gw, place, failureTextOf(gw, result));
    return;
  }
  const { workspace, redoes, by } = request;
  const turns = turnsOf(gw, request);
  const heading = redoes ? texts.redoHeading(turns.length, workspace) : texts.undoHeading(turns.length, workspace);
  offer(gw, undoChoice, {
    place,
    principal: by.id,
    text: paragraphs(
      `${CARD_MARK} **${heading}**`,
      lines(...turns.map(({ title, endedAt }) => texts.turn(title, Date.now() - endedAt))),
      result.text,
      !redoes && texts.deskWarning,
    ),
    summary: heading,
    digest: result.digest,
    options: [
      { value: 'undo', label: redoes ? texts.redoButton : texts.undoButton, style: 'good' },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload: request,
  });
}

export function onUndoPlanned(gw: Gateway, result: ResultOf<'undo.plan'>, { place, memo }: OutboxEntry<'undo.plan'>) {
  if (place) showPlan(gw, place, UndoRequest.parse(memo), result);
}

export const undoChoice = choiceKind({
  name: 'undo',
  payload: sealedAs(UndoRequest),
  needs: 'approve',
  workspaceOf: ({ workspace }) => workspace,
  decide(gw, { id, digest, place, payload: request }, { value, by }) {
    const texts = undoTexts[gw.language];
    if (value === 'cancel') return texts.cancelled;
    // Check again: since the card was shown, a task may have started, or the config may have changed.
    const refusal = refuseIfNotAllowed(gw, place, request);
    if (refusal) return refusal;
    const { workspace, redoes } = request;
    audit(gw, 'undo.started', auditSubjectOf(place, request), { ...auditDetailOf(request), undo: id, digest });
    const order = { type: 'undo' as const, workspace, targets: targetsOf(request), id, digest };
    const runner = runnerOn(machineOf(gw, workspace));
    announceWait(gw, runner, { place });
    giveOrder(gw, runner, { order, place, memo: request }, { lane: undoLaneOf(workspace) });
    return texts.chose(redoes ? texts.redoButton : texts.undoButton, by.name);
  },
});
