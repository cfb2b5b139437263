// What the undo feature does for the review page: it lists turns with their state, and plans their undo.
import { unsealChoice } from '../../core/choices/kind.ts';
import type { TurnKeeper, TurnQuery, TurnView, UndoWish } from '../../core/runs/changed-turns.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderPlan, undoChoice } from './card.ts';
import { reasonToRefuse, redoRequestFor, refuseIfNotAllowed, UndoRequest } from './request.ts';
import { type ChangedTurn, findChangedTurn, latestChangedRunOf, latestChangedRuns, undoneFilesOf } from './store.ts';
import { undoTexts } from './texts.ts';

function viewOf(gw: Gateway, turn: ChangedTurn): TurnView {
  const { hasCheckpoint, files, added, removed, undo: _, undoneBy, undoneAt, ...identity } = turn;
  return {
    ...identity,
    hasCheckpoint: Boolean(hasCheckpoint),
    counts: files === null ? undefined : { files, added, removed },
    undone: undoneBy && undoneAt ? { by: undoneBy, at: undoneAt } : undefined,
    undoneFiles: undoneFilesOf(gw, turn.run).map((file) => ({ path: file.path, by: file.undoneBy, at: file.undoneAt })),
  };
}

function runsFor(gw: Gateway, query: TurnQuery) {
  if ('run' in query) return [query.run];
  return 'session' in query ? latestChangedRunOf(gw, query.session) : latestChangedRuns(gw, query.limit);
}

/** Returns the request, or why none can be made. */
function requestFor(gw: Gateway, { by, run, path, isRedo }: UndoWish): UndoRequest | 'too old' | 'redone' {
  const turn = findChangedTurn(gw, run);
  if (!turn) return 'too old';
  const { workspace } = turn;
  if (!isRedo) return { workspace, runs: [run], path, by };
  const undoId = path ? undoneFilesOf(gw, run).find((file) => file.path === path)?.undo : turn.undo;
  return (undoId && redoRequestFor(gw, workspace, by, undoId)) || 'redone';
}

export const turnKeeper: TurnKeeper = {
  list: (gw, query) =>
    runsFor(gw, query)
      .flatMap((run) => findChangedTurn(gw, run) ?? [])
      .map((turn) => viewOf(gw, turn)),
  mayUndo(gw, wish) {
    const request = requestFor(gw, wish);
    return typeof request !== 'string' && !reasonToRefuse(gw, wish.place, request);
  },
  askUndo(gw, wish) {
    const request = requestFor(gw, wish);
    if (typeof request === 'string') return undoTexts[gw.language].refusals[request];
    return refuseIfNotAllowed(gw, wish.place, request) ?? orderPlan(gw, wish.place, { ...request, isFromPage: true });
  },
  runsOfCard: (gw, choice) =>
    choice.kind === undoChoice.name && choice.payload ? UndoRequest.parse(unsealChoice(gw, choice).payload).runs : [],
};
