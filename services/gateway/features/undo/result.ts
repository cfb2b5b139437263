// Records the result of an undo, reports it, and lets the workspace's queue go on.

import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Of } from '../../../../shared/wire/values.ts';
import { notify } from '../../core/conversations/messages.ts';
import { startNext } from '../../core/runs/queue.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { showPlan } from './card.ts';
import { leaveNotes } from './notes.ts';
import { auditDetailOf, auditRefusal, auditSubjectOf, turnsOf, UndoRequest } from './request.ts';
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
  const { workspace, runs, redoes, by } = request;
  const auditSubject = auditSubjectOf(place, request);
  audit(gw, 'undo.done', auditSubject, { ...auditDetailOf(request), undo: id });
  leaveNotes(gw, turnsOf(gw, request), { paths: result.paths, isRedo: Boolean(redoes) });
  if (redoes) {
    for (const run of runs) markRedone(gw, run);
    notify(gw, place, texts.redone(result.text));
  } else {
    for (const run of runs) markUndone(gw, run, id, auditSubject.actor);
    const text = texts.undone(result.text);
    sendWithShortcuts(gw, { place, principal: by.id, text, payload: { workspace, kind: 'undo', id } });
  }
}

export function onUndoSettled(gw: Gateway, result: ResultOf<'undo'>, { order, place, memo }: OutboxEntry<'undo'>) {
  if (!place) return;
  const request = UndoRequest.parse(memo);
  if (result.type === 'plan') {
    auditRefusal(gw, place, request, 'plan changed');
    notify(gw, place, undoTexts[gw.language].planChanged);
  }
  if (result.type === 'undone') finishUndo(gw, place, request, order.id, result);
  else showPlan(gw, place, request, result);
  startNext(gw, order.workspace);
}
