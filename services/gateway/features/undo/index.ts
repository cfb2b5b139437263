// The undo feature shows what turns changed, and takes it back: the evidence line, /diff, /undo and /redo. The runner
// keeps the checkpoints and restores them. The gateway knows whose turn each was, and decides who may undo it.

import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { onUndoPlanned, undoChoice } from './card.ts';
import { redoCommand, redoLastUndo, undoCommand, undoLastTurns } from './commands.ts';
import { diffCommand, diffLastTurn, onDiff, onTurnDiff } from './diff.ts';
import { keepChatOpenForEvidence, showEvidence } from './evidence.ts';
import { turnKeeper } from './keeper.ts';
import { clearDeliveredNotes, notesFor } from './notes.ts';
import { isUndoing } from './request.ts';
import { onUndoSettled } from './result.ts';
import { shortcutChoice } from './shortcuts.ts';
import { TurnCommand } from './turns.ts';

function runTurnCommand(
  gw: Gateway,
  _result: ResultOf,
  { order: { workspace }, place, memo }: OutboxEntry<'evidence.flush'>,
) {
  if (!place || !memo) return;
  const command = TurnCommand.parse(memo);
  if (command.name === 'diff') diffLastTurn(gw, place, workspace, command.whyNoDiff);
  if (command.name === 'undo') undoLastTurns(gw, place, workspace, command);
  if (command.name === 'redo') redoLastUndo(gw, place, workspace, command.by);
}

export const undo: Module = {
  commands: [diffCommand, undoCommand, redoCommand],
  choices: [undoChoice, shortcutChoice],
  turnKeeper,
  requests: { 'run.evidence': showEvidence },
  results: {
    diff: onDiff,
    'diff.turn': onTurnDiff,
    'evidence.flush': runTurnCommand,
    'undo.plan': onUndoPlanned,
    undo: onUndoSettled,
  },
  startGate: (gw, run) => (isUndoing(gw, run.workspace) ? 'wait' : 'go'),
  onRunStarting: (gw, run) => ({ context: notesFor(gw, run) }),
  onRunEnded(gw, run, state, report) {
    clearDeliveredNotes(gw, run, state, report);
    if (report) keepChatOpenForEvidence(gw, run);
  },
};
