// The confirmation card for an undo. It carries the plan's digest, so the runner does only what the card showed.

import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { announceUndoAnswer } from '../../core/runs/changed-turns.ts';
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
  turnsOf,
  UndoRequest,
  undoLaneOf,
  undoParamsOf,
} from './request.ts';
import { undoTexts } from './texts.ts';

/** Has the runner plan the undo, so that its card can be shown. The request must be allowed. */
export function orderPlan(gw: Gateway, place: Place, request: UndoRequest): undefined {
  orderAnyRunner(gw, { type: 'undo.plan', ...undoParamsOf(gw, request) }, { place, memo: request });
}

/** Like `orderPlan`, but if the request is refused, tells the chat why. */
export function planUndo(gw: Gateway, place: Place, request: UndoRequest): undefined {
  const refusal = refuseIfNotAllowed(gw, place, request);
  return refusal ? notify(gw, place, refusal) : orderPlan(gw, place, request);
}

/** Records why the runner did not go ahead, as when later edits conflict. Returns that reason as markdown. */
export function recordFailure(gw: Gateway, place: Place, request: UndoRequest, failure: Of<ResultOf, 'failed'>) {
  auditRefusal(gw, place, request, failure.text);
  return failureTextOf(gw, failure);
}

function headingOf(gw: Gateway, { workspace, runs, redoes, path }: UndoRequest) {
  const texts = undoTexts[gw.language];
  if (path) return redoes ? texts.redoFileHeading(workspace) : texts.undoFileHeading(workspace);
  return redoes ? texts.redoHeading(runs.length, workspace) : texts.undoHeading(runs.length, workspace);
}

export function offerPlan(gw: Gateway, place: Place, asked: UndoRequest, result: Of<ResultOf<'undo.plan'>, 'plan'>) {
  const texts = undoTexts[gw.language];
  const request = { ...asked, path: result.path ?? asked.path };
  const { runs, redoes, by, isFromPage } = request;
  const turns = turnsOf(gw, request);
  const heading = headingOf(gw, request);
  const choice = offer(gw, undoChoice, {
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
    quiet: isFromPage,
  });
  announceUndoAnswer(gw, runs, { choice });
}

export function onUndoPlanned(gw: Gateway, result: ResultOf<'undo.plan'>, { place, memo }: OutboxEntry<'undo.plan'>) {
  if (!place) return;
  const request = UndoRequest.parse(memo);
  if (result.type === 'plan') return offerPlan(gw, place, request, result);
  const refusal = recordFailure(gw, place, request, result);
  // The reason goes only to where the person asked.
  if (request.isFromPage) announceUndoAnswer(gw, request.runs, { refusal });
  else notify(gw, place, refusal);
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
    if (refusal) {
      announceUndoAnswer(gw, request.runs, { refusal });
      return refusal;
    }
    const { workspace, redoes } = request;
    audit(gw, 'undo.started', auditSubjectOf(place, request), { ...auditDetailOf(request), undo: id, digest });
    const order = { type: 'undo' as const, ...undoParamsOf(gw, request), id, digest };
    const runner = runnerOn(machineOf(gw, workspace));
    announceWait(gw, runner, { place });
    giveOrder(gw, runner, { order, place, memo: request }, { lane: undoLaneOf(workspace) });
    return texts.chose(redoes ? texts.redoButton : texts.undoButton, by.name);
  },
});
