// Turns a message into a run in the right workspace and session.
import { intakeTexts } from '../../../shared/texts/intake.ts';
import { audit, authorOf, measure } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { notify } from '../outbox/outbox.ts';
import { enqueue, queueIsFull, warmUp } from '../runs/queue.ts';
import { type Run, saveTask, subjectOf, taskOf } from '../runs/runs.ts';
import { continuedBy, findWorkspace, openSession, workspaceAt } from '../sessions/find.ts';
import { placeFor, titleFrom } from '../sessions/sessions.ts';
import { stickTo } from './chats.ts';
import { askForWorkspace, describePick } from './confirm.ts';
import { editWaiting } from './inbox.ts';
import { type Incoming, promptFrom } from './message.ts';

/** Takes a leading `@slug` off the text. An `@word` that names no workspace is just text. */
export function splitWorkspace(gw: Gateway, text: string) {
  const [prefix = '', word] = /^@([\w-]+)[:,]?(?:\s+|$)/.exec(text) ?? [];
  const named = findWorkspace(gw, word)?.slug;
  return { named, rest: named ? text.slice(prefix.length) : text };
}

export const wordsOf = (gw: Gateway, message: Incoming) =>
  message.forwardedFrom === undefined ? splitWorkspace(gw, message.text) : { named: undefined, rest: message.text };

export function submitTask(gw: Gateway, message: Incoming) {
  const texts = intakeTexts[gw.language];
  const { attachments, sender } = message;
  const { named, rest } = wordsOf(gw, message);
  const workspace = named ?? workspaceAt(gw, message);
  if (!workspace) return askForWorkspace(gw, message);
  if (named) stickTo(gw, message, named);
  if (!rest && !attachments?.length) {
    warmUp(gw, workspace);
    return notify(gw, message, describePick(gw, message, workspace));
  }
  if (queueIsFull(gw, workspace)) {
    audit(gw, 'message.refused', { actor: authorOf(message) }, { why: 'queue full', workspace });
    return notify(gw, message, texts.queueFull(workspace));
  }

  const title = titleFrom(gw, rest || (attachments?.find((attachment) => !attachment.voice)?.name ?? ''));
  const session = continuedBy(gw, message, workspace) ?? openSession(gw, message, { workspace, title, busy: true });
  gw.db.run`UPDATE sessions SET title = ${title} WHERE id = ${session.id} AND title = ''`;
  enqueue(gw, session, {
    task: { prompt: promptFrom(message, rest), attachments },
    sender: sender.id,
    origin: message.forwardedFrom === undefined ? 'typed' : 'forward',
    message: message.joined ? undefined : message.message,
  });
}

/** An edit changes a task that has not started, and never starts anything. */
export function editTask(gw: Gateway, edit: Incoming) {
  const texts = intakeTexts[gw.language];
  if (editWaiting(gw, edit)) return notify(gw, edit, texts.editTaken);
  const run = gw.db.get<Run>`SELECT runs.* FROM runs JOIN sessions ON sessions.id = session
    WHERE message = ${edit.message} AND channel = ${edit.channel} AND chat = ${edit.chat.id} AND runs.sender = ${edit.sender.id}`;
  if (!run) return notify(gw, edit, texts.editIgnored);
  const place = placeFor(gw, run);
  const { named = run.workspace, rest } = wordsOf(gw, edit);
  if (run.state === 'running') return notify(gw, place, texts.editTooLate);
  if (run.endedAt) return notify(gw, place, texts.editIgnored);
  if (named !== run.workspace) return notify(gw, place, texts.editCannotMove(run.workspace));
  const prompt = promptFrom(edit, rest);
  saveTask(gw, run, { ...taskOf(gw, run), prompt });
  audit(gw, 'run.edited', { ...subjectOf(run), actor: authorOf(edit) }, measure(prompt));
  notify(gw, place, texts.editTaken);
}
