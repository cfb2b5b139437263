// Records the result of an undo, reports it, and lets the workspace's queue go on.

import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { notify } from '../../core/conversations/messages.ts';
import { announceTurnsChanged, announceUndoAnswer } from '../../core/runs/changed-turns.ts';
import { startNext } from '../../core/runs/queue.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { offerPlan, recordFailure } from './card.ts';
import { leaveNotes } from './notes.ts';
import { auditDetailOf, auditRefusal, auditSubjectOf, UndoRequest } from './request.ts';
import { sendWithShortcuts } from './shortcuts.ts';
import { markRedone, markUndone } from './store.ts';
import { undoTexts } from './texts.ts';

function finishUndo(
  gw: Gateway,
  place: Place,
  request: UndoRequest,
  id: string,
  result: Of<ResultOf<'undo'>, 'undone'>,
) {
  const texts = undoTexts[gw.language];
  const { workspace, runs, redoes, path, by } = request;
  const auditSubject = auditSubjectOf(place, request);
  audit(gw, 'undo.done', auditSubject, { ...auditDetailOf(request), undo: id });
  leaveNotes(gw, request, result.paths);
  for (const run of runs) {
    if (redoes) markRedone(gw, run, path);
    else markUndone(gw, run, path, { undo: id, undoneBy: auditSubject.actor });
  }
  const text = redoes ? texts.redone(result.text) : texts.undone(result.text);
  if (redoes) notify(gw, place, text);
  else sendWithShortcuts(gw, { place, principal: by.id, text, payload: { workspace, kind: 'undo', id } });
  announceUndoAnswer(gw, runs, { done: text });
  announceTurnsChanged(gw);
}

export function onUndoSettled(gw: Gateway, result: ResultOf<'undo'>, { order, place, memo }: OutboxEntry<'undo'>) {
  if (!place) return;
  const request = UndoRequest.parse(memo);
  if (result.type === 'undone') finishUndo(gw, place, request, order.id, result);
  if (result.type === 'failed') {
    const refusal = recordFailure(gw, place, request, result);
    notify(gw, place, refusal);
    announceUndoAnswer(gw, request.runs, { refusal });
  }
  if (result.type === 'plan') {
    auditRefusal(gw, place, request, 'plan changed');
    notify(gw, place, undoTexts[gw.language].planChanged);
    offerPlan(gw, place, request, result);
  }
  startNext(gw, order.workspace);
}
