// /undo takes back the latest turns that are not undone yet, and /redo takes back the latest undo.

import type { Sender } from '../../../../shared/wire/channel.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Command } from '../../core/conversations/command.ts';
import { notify } from '../../core/conversations/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { planUndo } from './card.ts';
import { changedTurnsIn } from './store.ts';
import { undoTexts } from './texts.ts';
import { runOnceTurnsAreReported, turnsAt } from './turns.ts';

const MAX_TURNS_AT_ONCE = 20;

export const undoCommand: Command = {
  name: 'undo',
  everyday: true,
  argument: '[count]',
  about: {
    en: 'Take back what the last task changed, or the last few',
    id: 'Urungkan perubahan dari tugas terakhir, atau dari beberapa tugas',
  },
  run: inWorkspace((gw, message, argument, workspace) => {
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

export function undoLastTurns(gw: Gateway, place: Place, workspace: string, by: Sender, turnCount: number) {
  const texts = undoTexts[gw.language];
  const turns = turnsAt(gw, place, workspace).filter(({ undo }) => !undo);
  if (!turns.length) return notify(gw, place, texts.nothingToUndo);
  if (turns.length < turnCount) return notify(gw, place, texts.fewerTurns(turns.length));
  planUndo(gw, place, { workspace, runs: turns.slice(0, turnCount).map(({ run }) => run), by });
}

/** Plans to bring back all the turns that one undo took back. */
export function planRedo(gw: Gateway, place: Place, workspace: string, by: Sender, undoId: string) {
  const runs = changedTurnsIn(gw, workspace).flatMap(({ run, undo }) => (undo === undoId ? run : []));
  if (runs.length) planUndo(gw, place, { workspace, runs, redoes: undoId, by });
  else notify(gw, place, undoTexts[gw.language].refusals.redone);
}

export function redoLastUndo(gw: Gateway, place: Place, workspace: string, by: Sender) {
  const [lastUndoneTurn] = turnsAt(gw, place, workspace).toSorted((a, b) => (b.undoneAt ?? 0) - (a.undoneAt ?? 0));
  if (lastUndoneTurn?.undo) planRedo(gw, place, workspace, by, lastUndoneTurn.undo);
  else notify(gw, place, undoTexts[gw.language].nothingToRedo);
}
