// A request to undo turns or to redo them, and the rules on who may make it, and when.

import * as z from 'zod/v4';
import { actorOf } from '../../../../shared/schema/actor.ts';
import { Sender } from '../../../../shared/wire/channel.ts';
import { isOperator, isReadOnly } from '../../core/people/access.ts';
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
  /** The id of the undo that took these turns back, if they are to be brought back instead. */
  redoes: z.string().optional(),
  by: Sender,
});
export type UndoRequest = z.infer<typeof UndoRequest>;

/** The outbox lane of a workspace's `undo` orders. An order stays there until its result has been handled. */
export const undoLaneOf = (workspace: string) => `undo ${workspace}`;

export const isUndoing = (gw: Gateway, workspace: string) => isLaneBusy(gw, undoLaneOf(workspace));

/** The ids of the checkpoints that the runner is to take back. A redo takes back the undo. */
export const targetsOf = ({ runs, redoes }: UndoRequest) => (redoes ? [redoes] : runs);

export const turnsOf = (gw: Gateway, { workspace, runs }: UndoRequest) =>
  changedTurnsIn(gw, workspace).filter(({ run }) => runs.includes(run));

function reasonToRefuse(gw: Gateway, place: Place, request: UndoRequest) {
  const { workspace, runs, redoes = null, by } = request;
  const turns = turnsOf(gw, request);
  const actor = actorOf(place.channel, by.id);
  const isTheirs = turns.every((turn) => (turn.undoneBy ?? actorOf(turn.channel, turn.sender)) === actor);
  if (isReadOnly(gw, place, by.id)) return 'read-only';
  if (!mayUse(gw, place, workspace) || !turns.every((turn) => isVisibleAt(gw, place, turn))) return 'other chat';
  if (turns.length < runs.length) return 'too old';
  if (turns.some(({ hasCheckpoint }) => !hasCheckpoint)) return 'no checkpoint';
  if (turns.some(({ undo }) => undo !== redoes)) return redoes ? 'redone' : 'undone';
  if (!isTheirs && !isOperator(gw, place.channel, by.id)) return redoes ? 'not their undo' : 'not their turn';
  if (isUndoing(gw, workspace) || openRunsIn(gw, workspace).some(isRunning)) return 'busy';
  return undefined;
}

export const auditSubjectOf = (place: Place, { by }: UndoRequest) => ({
  actor: actorOf(place.channel, by.id),
  session: place.session,
});

export const auditDetailOf = ({ workspace, runs, redoes }: UndoRequest) => ({ workspace, runs, redoes });

export function auditRefusal(gw: Gateway, place: Place, request: UndoRequest, why: string) {
  audit(gw, 'undo.refused', auditSubjectOf(place, request), { ...auditDetailOf(request), why });
}

/** If the request may not be carried out now, audits that, and returns the text that says why. */
export function refuseIfNotAllowed(gw: Gateway, place: Place, request: UndoRequest) {
  const why = reasonToRefuse(gw, place, request);
  if (!why) return undefined;
  auditRefusal(gw, place, request, why);
  return undoTexts[gw.language].refusals[why];
}
