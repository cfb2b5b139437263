// Handles an edited chat message. The edit updates a task that has not started yet, and never starts a new one.

import { parseAddressedMessage } from '../../core/addressing/at-name.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { authorOf, promptFrom } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor, titleFrom } from '../../core/conversations/sessions.ts';
import { isRunning, subjectOf } from '../../core/runs/lookup.ts';
import { runOfMessage, saveTask, taskOf, updateRun } from '../../core/runs/store.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { editPendingMessage } from './pending.ts';
import { intakeTexts } from './texts.ts';

export function editTask(gw: Gateway, edit: Incoming) {
  const texts = intakeTexts[gw.language];
  if (editPendingMessage(gw, edit)) return notify(gw, edit, texts.editTaken);
  const run = runOfMessage(gw, edit);
  if (!run) return notify(gw, edit, texts.editIgnored);
  const place = placeFor(gw, run);
  const {
    named: targetWorkspace = run.workspace,
    unknown: unknownName,
    rest: taskText,
  } = parseAddressedMessage(gw, edit);
  if (isRunning(run)) return notify(gw, place, texts.editTooLate);
  if (run.endedAt) return notify(gw, place, texts.editIgnored);
  if (unknownName || targetWorkspace !== run.workspace) return notify(gw, place, texts.editCannotMove(run.workspace));
  const prompt = promptFrom(edit, taskText);
  saveTask(gw, run.id, { ...taskOf(gw, run), prompt });
  if (taskText) updateRun(gw, run.id, { title: titleFrom(gw, taskText) });
  audit(gw, 'run.edited', { ...subjectOf(run), actor: authorOf(edit) }, lengthAndHash(prompt));
  notify(gw, place, texts.editTaken);
}
