// /undo takes back the latest turns that are not undone yet, or one file of the last. /redo takes back the latest undo.

import { ShownPath } from '../../../../shared/wire/changes.ts';
import type { Sender } from '../../../../shared/wire/channel.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Command } from '../../core/conversations/command.ts';
import { notify } from '../../core/conversations/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { planUndo } from './card.ts';
import { redoRequestFor } from './request.ts';
import { type ChangedTurn, undoneFilesOf } from './store.ts';
import { undoTexts } from './texts.ts';
import { runOnceTurnsAreReported, turnsAt, type UndoCommand } from './turns.ts';

const MAX_TURNS_AT_ONCE = 20;
/** An argument that was meant as a number of turns. A file with such a name is `./3`. */
const LOOKS_LIKE_COUNT = /^(?:[-+]?\d+(?:[.,e]\d+)?|all|semua|)$/i;

export const undoCommand: Command = {
  name: 'undo',
  everyday: true,
  argument: '[count|file]',
  about: {
    en: 'Take back what the last task changed, one file of it, or the last few tasks',
    id: 'Urungkan perubahan dari tugas terakhir, satu berkasnya, atau beberapa tugas',
  },
  run: inWorkspace((gw, message, argument, workspace) => {
    if (!LOOKS_LIKE_COUNT.test(argument) && ShownPath.safeParse(argument).success) {
      const command = { name: 'undo' as const, by: message.sender, count: 1, path: argument };
      return runOnceTurnsAreReported(gw, message, workspace, command);
    }
    const turnCount = Number(argument || 1);
    if (!/^\d*$/.test(argument) || turnCount < 1 || turnCount > MAX_TURNS_AT_ONCE)
      return undoTexts[gw.language].badCount(MAX_TURNS_AT_ONCE);
    return runOnceTurnsAreReported(gw, message, workspace, { name: 'undo', by: message.sender, count: turnCount });
  }),
};

export const redoCommand: Command = {
  name: 'redo',
  about: { en: 'Bring back what the last undo took away', id: 'Kembalikan apa yang terakhir diurungkan' },
  run: inWorkspace((gw, message, _argument, workspace) =>
    runOnceTurnsAreReported(gw, message, workspace, { name: 'redo', by: message.sender }),
  ),
};

export function undoLastTurns(gw: Gateway, place: Place, workspace: string, command: UndoCommand) {
  const { by, count: turnCount, path } = command;
  const texts = undoTexts[gw.language];
  const turns = turnsAt(gw, place, workspace).filter(({ undo }) => !undo);
  if (!turns.length) return notify(gw, place, texts.nothingToUndo);
  if (turns.length < turnCount) return notify(gw, place, texts.fewerTurns(turns.length));
  planUndo(gw, place, { workspace, runs: turns.slice(0, turnCount).map(({ run }) => run), path, by });
}

/** Plans to bring back all that one undo took back. */
export function planRedo(gw: Gateway, place: Place, workspace: string, by: Sender, undoId: string) {
  const request = redoRequestFor(gw, workspace, by, undoId);
  if (request) planUndo(gw, place, request);
  else notify(gw, place, undoTexts[gw.language].refusals.redone);
}

export function redoLastUndo(gw: Gateway, place: Place, workspace: string, by: Sender) {
  // While a whole turn is undone, the undos of its single files cannot be taken back.
  const [lastUndo] = turnsAt(gw, place, workspace)
    .flatMap<Pick<ChangedTurn, 'undo' | 'undoneAt'>>((turn) =>
      turn.undo ? turn : undoneFilesOf(gw, turn.run).reverse(),
    )
    .sort((a, b) => (b.undoneAt ?? 0) - (a.undoneAt ?? 0));
  if (lastUndo?.undo) planRedo(gw, place, workspace, by, lastUndo.undo);
  else notify(gw, place, undoTexts[gw.language].nothingToRedo);
}
