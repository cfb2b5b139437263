// A task with attachments keeps its place in the queue while they are downloaded and transcribed.
import { runTexts } from '../../../shared/texts/runs.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import type { Gateway } from '../gateway.ts';
import { type Context, notify, orderJob, reasonOf } from '../outbox/outbox.ts';
import { placeFor, titleFrom } from '../sessions/sessions.ts';
import { endRun } from './end.ts';
import { startNext } from './queue.ts';
import { findRun, type Run, saveTask, type Task, taskOf } from './runs.ts';

function proceed(gw: Gateway, run: Run, task: Task) {
  saveTask(gw, run, task);
  const [recording] = task.recordings ?? [];
  if (recording) return orderJob(gw, { type: 'transcribe', file: recording }, { run: run.id });
  gw.db.run`UPDATE runs SET state = 'queued' WHERE id = ${run.id}`;
  startNext(gw, run.workspace);
}

/** Running it without its attachment would be running another task. */
function giveUp(gw: Gateway, run: Run, result: Result) {
  notify(gw, placeFor(gw, run), runTexts[gw.language].notStarted(reasonOf(gw, result)));
  endRun(gw, run, 'failed', { retriable: false });
}

export function takeFiles(gw: Gateway, result: Result, context: Context) {
  const run = findRun(gw, context.run);
  if (run?.state !== 'preparing') return;
  if (result.type !== 'files') return giveUp(gw, run, result);
  const { attachments = [], ...task } = taskOf(gw, run);
  proceed(gw, run, {
    ...task,
    files: result.files.filter((_, index) => !attachments[index]?.voice),
    recordings: result.files.filter((_, index) => attachments[index]?.voice),
  });
}

export function takeTranscript(gw: Gateway, result: Result, context: Context) {
  const run = findRun(gw, context.run);
  if (run?.state !== 'preparing') return;
  if (result.type !== 'text') return giveUp(gw, run, result);
  const { recordings = [], transcripts = [], ...task } = taskOf(gw, run);
  gw.db.run`UPDATE sessions SET title = ${titleFrom(gw, result.text)} WHERE id = ${run.session} AND title = ''`;
  notify(gw, placeFor(gw, run), runTexts[gw.language].heard(result.text));
  proceed(gw, run, { ...task, recordings: recordings.slice(1), transcripts: [...transcripts, result.text] });
}
