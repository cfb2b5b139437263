// A request to undo turns or to redo them, and the rules on who may make it, and when.

import * as z from 'zod/v4';
import { actorOf } from '../../../../shared/base/actor.ts';
import { Sender } from '../../../../shared/wire/channel.ts';
import { askerAt, isPermitted, personOf } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { isLaneBusy } from '../../kernel/outbox/store.ts';
import { changedTurnsIn } from './store.ts';
import { undoTexts } from './texts.ts';
import { isVisibleAt } from './turns.ts';

export const UndoRequest = z.object({
  workspace: z.string(),
  /** The runs whose turns are taken back, newest first. */
  runs: z.array(z.string()),
  /** Set only for a redo: the id of the undo to reverse. */
  redoes: z.string().optional(),
  by: Sender,
});
export type UndoRequest = z.infer<typeof UndoRequest>;

/** The outbox lane of a workspace's `undo` orders. An order stays there until its result has been handled. */
export const undoLaneOf = (workspace: string) => `undo ${workspace}`;

export const isUndoing = (gw: Gateway, workspace: string) => isLaneBusy(gw, undoLaneOf(workspace));

/** The ids that the runner is to take back: those of the runs, or for a redo, that of the earlier undo. */
export const targetsOf = ({ runs, redoes }: UndoRequest) => (redoes ? [redoes] : runs);

export const turnsOf = (gw: Gateway, { workspace, runs }: UndoRequest) =>
  changedTurnsIn(gw, workspace).filter(({ run }) => runs.includes(run));

function reasonToRefuse(gw: Gateway, place: Place, request: UndoRequest) {
  const { workspace, runs, redoes = null, by } = request;
  const turns = turnsOf(gw, request);
  const asker = askerAt(place, by.id);
  const isRequestersOwnWork = turns.every(
    (turn) => gw.people.byActor.get(turn.undoneBy ?? actorOf(turn.channel, turn.sender)) === personOf(gw, asker),
  );
  if (!isPermitted(gw, asker, 'change')) return 'read-only';
  if (!mayUse(gw, asker, workspace) || !turns.every((turn) => isVisibleAt(gw, place, workspace, turn)))
    return 'other chat';
  if (turns.length < runs.length) return 'too old';
  if (turns.some(({ hasCheckpoint }) => !hasCheckpoint)) return 'no checkpoint';
  if (turns.some(({ undo }) => undo !== redoes)) return redoes ? 'redone' : 'undone';
  if (!isRequestersOwnWork && !isPermitted(gw, asker, 'operate', workspace))
    return redoes ? 'not their undo' : 'not their turn';
  if (isUndoing(gw, workspace) || openRunsIn(gw, workspace).some(isRunning)) return 'busy';
  return undefined;
}

export const auditSubjectOf = (place: Place, { by }: UndoRequest) => ({
  actor: actorOf(place.channel, by.id),
  session: place.session,
});

export const auditDetailOf = ({ workspace, runs, redoes }: UndoRequest) => ({ workspace, runs, redoes });

export function auditRefusal(gw: Gateway, place: Place, request: UndoRequest, refusalReason: string) {
  audit(gw, 'undo.refused', auditSubjectOf(place, request), { ...auditDetailOf(request), why: refusalReason });
}

/** Checks whether the request is allowed now. If it is not, audits the refusal and returns its text for the chat. */
export function refuseIfNotAllowed(gw: Gateway, place: Place, request: UndoRequest) {
  const refusalReason = reasonToRefuse(gw, place, request);
  if (!refusalReason) return undefined;
  auditRefusal(gw, place, request, refusalReason);
  return undoTexts[gw.language].refusals[refusalReason];
}
