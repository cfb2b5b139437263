// A task with attachments keeps its place in the queue while they are downloaded and transcribed.

import type { ResultOf } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { failureTextOf, notify } from '../conversations/messages.ts';
import { placeFor, titleFrom, titleIfUntitled } from '../conversations/sessions.ts';
import { sessionById } from '../conversations/store.ts';
import { endRun } from './end.ts';
import { startNext } from './queue.ts';
import type { Run, Task } from './store.ts';
import { findRun, saveTask, setRunState, taskOf, updateRun } from './store.ts';
import { runTexts } from './texts.ts';

function transcribeNextOrQueue(gw: Gateway, run: Run, task: Task) {
  saveTask(gw, run.id, task);
  const [recording] = task.recordings ?? [];
  // A gateway with a speech-to-text command of its own serves every machine with it.
  const machine = gw.config.voice ? null : run.machine;
  if (recording) return orderAnyRunner(gw, { type: 'transcribe', file: recording }, { run: run.id, machine });
  setRunState(gw, run.id, 'queued');
  startNext(gw, run.workspace);
}

/** Fails a run whose attachment could not be prepared. The agent must not work on only part of what was sent. */
function failRunOverAttachment(gw: Gateway, run: Run, result: ResultOf) {
  const problem = failureTextOf(gw, result);
  notify(gw, placeFor(gw, run), runTexts[gw.language].notStarted(problem));
  endRun(gw, run, 'failed', { retriable: false, problem });
}

export function onAttachmentsDownloaded(gw: Gateway, result: ResultOf<'fetch'>, context: OrderContext) {
  const run = findRun(gw, context.run);
  if (run?.state !== 'preparing') return;
  if (result.type !== 'files') return failRunOverAttachment(gw, run, result);
  const { attachments = [], ...task } = taskOf(gw, run);
  transcribeNextOrQueue(gw, run, {
    ...task,
    files: result.files.filter((_, index) => !attachments[index]?.voice),
    recordings: result.files.filter((_, index) => attachments[index]?.voice),
  });
}

export function onVoiceNoteTranscribed(gw: Gateway, result: ResultOf<'transcribe'>, context: OrderContext) {
  const run = findRun(gw, context.run);
  if (run?.state !== 'preparing') return;
  if (result.type !== 'text') return failRunOverAttachment(gw, run, result);
  const { recordings = [], transcripts = [], ...task } = taskOf(gw, run);
  const title = titleFrom(gw, result.text);
  titleIfUntitled(gw, sessionById(gw, run.session), title);
  if (!run.title) updateRun(gw, run.id, { title });
  notify(gw, placeFor(gw, run), runTexts[gw.language].heard(result.text));
  transcribeNextOrQueue(gw, run, {
    ...task,
    recordings: recordings.slice(1),
    transcripts: [...transcripts, result.text],
  });
}
