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
import { findChangedTurn, findUndoneFile, runsUndoneBy, undoneFilesOf } from './store.ts';
import { undoTexts } from './texts.ts';
import { isVisibleAt } from './turns.ts';

export const UndoRequest = z.object({
  workspace: z.string(),
  /** The runs whose turns are taken back, newest first. */
  runs: z.array(z.string()),
  /** Set only for a redo: the id of the undo to reverse. */
  redoes: z.string().optional(),
  /** Set if only this file of the one run is undone or redone. Until there is a plan, it is as the person typed it. */
  path: z.string().optional(),
  by: Sender,
  isFromPage: z.boolean().optional(),
});
export type UndoRequest = z.infer<typeof UndoRequest>;

/** The outbox lane of a workspace's `undo` orders. An order stays there until its result has been handled. */
export const undoLaneOf = (workspace: string) => `undo ${workspace}`;

export const isUndoing = (gw: Gateway, workspace: string) => isLaneBusy(gw, undoLaneOf(workspace));

/** What the runner is to take back: the runs or one file of a run, or for a redo, the earlier undo. */
export function undoParamsOf(gw: Gateway, { workspace, runs, redoes, path }: UndoRequest) {
  if (redoes) return { workspace, targets: [redoes] };
  const fileUndos = runs.flatMap((run) => undoneFilesOf(gw, run).map(({ undo }) => undo));
  return { workspace, targets: runs, path, fileUndos };
}

export const turnsOf = (gw: Gateway, { runs }: UndoRequest) => runs.flatMap((run) => findChangedTurn(gw, run) ?? []);

/** The request to bring back all that one undo took back. Undefined if that undo no longer stands. */
export function redoRequestFor(gw: Gateway, workspace: string, by: Sender, undoId: string): UndoRequest | undefined {
  const runs = runsUndoneBy(gw, workspace, undoId);
  if (runs.length) return { workspace, runs, redoes: undoId, by };
  const file = findUndoneFile(gw, undoId);
  return file && { workspace, runs: [file.run], redoes: undoId, path: file.path, by };
}

/** Why the person's rights or the turns' state do not allow the request. */
export function reasonToRefuse(gw: Gateway, place: Place, request: UndoRequest) {
  const { workspace, runs, redoes, path, by } = request;
  const turns = turnsOf(gw, request);
  const asker = askerAt(place, by.id);
  const undoneFile = runs.flatMap((run) => undoneFilesOf(gw, run)).find((file) => file.path === path);
  const isRequestersOwnWork = turns.every((turn) => {
    const actor = (undoneFile ?? turn).undoneBy ?? actorOf(turn.channel, turn.sender);
    return gw.people.byActor.get(actor) === personOf(gw, asker);
  });
  if (!isPermitted(gw, asker, 'change')) return 'read-only';
  if (!mayUse(gw, asker, workspace) || !turns.every((turn) => isVisibleAt(gw, place, workspace, turn)))
    return 'other chat';
  if (turns.length < runs.length) return 'too old';
  if (turns.some(({ hasCheckpoint }) => !hasCheckpoint)) return 'no checkpoint';
  if (path && turns.some(({ undo }) => undo)) return 'undone';
  if (path && undoneFile?.undo !== redoes) return redoes ? 'redone' : 'file undone';
  if (!path && turns.some(({ undo }) => undo !== (redoes ?? null))) return redoes ? 'redone' : 'undone';
  if (!isRequestersOwnWork && !isPermitted(gw, asker, 'operate', workspace))
    return redoes ? 'not their undo' : 'not their turn';
  return undefined;
}

export const auditSubjectOf = (place: Place, { by }: UndoRequest) => ({
  actor: actorOf(place.channel, by.id),
  session: place.session,
});

export const auditDetailOf = ({ workspace, runs, redoes, path }: UndoRequest) => ({ workspace, runs, redoes, path });

export function auditRefusal(gw: Gateway, place: Place, request: UndoRequest, refusalReason: string) {
  audit(gw, 'undo.refused', auditSubjectOf(place, request), { ...auditDetailOf(request), why: refusalReason });
}

/** Checks whether the request is allowed now. If it is not, audits the refusal and returns its text for the chat. */
export function refuseIfNotAllowed(gw: Gateway, place: Place, request: UndoRequest) {
  const { workspace } = request;
  const isBusy = () => isUndoing(gw, workspace) || openRunsIn(gw, workspace).some(isRunning);
  const refusalReason = reasonToRefuse(gw, place, request) ?? (isBusy() && 'busy');
  if (!refusalReason) return undefined;
  auditRefusal(gw, place, request, refusalReason);
  return undoTexts[gw.language].refusals[refusalReason];
}
