// Turns a message into a run in the right workspace and session.

import { intakeTexts } from '../../../shared/texts/intake.ts';
import { audit, authorOf, measure } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { notify } from '../outbox/outbox.ts';
import { enqueue, queueIsFull, warmUp } from '../runs/queue.ts';
import { type Run, releaseFollowUps, saveTask, subjectOf, taskOf } from '../runs/runs.ts';
import { continuedBy, openSession, workspaceAt } from '../sessions/find.ts';
import { openSessionsOf, placeFor, titleFrom } from '../sessions/sessions.ts';
import { leaveNewThread } from '../sessions/threads.ts';
import { askAboutName, wordsOf } from './addressing.ts';
import { stickTo } from './chats.ts';
import { askForWorkspace, describePick } from './confirm.ts';
import { editWaiting } from './inbox.ts';
import { attachmentsOf, hasMoreThanText, holdsForward, type Incoming, promptFrom } from './message.ts';

/** A forward and its comment are sent within this time of each other. Platforms count in whole seconds. */
const FORWARD_AND_COMMENT_MS = 2000;

/** A forward and its comment that arrive apart still belong together: this is the session that has the first of them. */
export function sessionOfCompanion(gw: Gateway, message: Incoming) {
  const [latest] = openSessionsOf(gw, message, 1);
  if (!latest || (message.thread && !message.newThread && message.thread !== latest.thread)) return undefined;
  const run = gw.db.get<Run>`SELECT * FROM runs WHERE session = ${latest.id} ORDER BY seq DESC LIMIT 1`;
  if (!run?.sentAt || run.sender !== message.sender.id) return undefined;
  const sentTogether = Math.abs(message.sentAt - run.sentAt) <= FORWARD_AND_COMMENT_MS;
  return sentTogether && (run.origin === 'forward' || holdsForward(message)) ? latest : undefined;
}

function sessionFor(gw: Gateway, message: Incoming, workspace: string, title: string) {
  const continued = continuedBy(gw, message, workspace) ?? sessionOfCompanion(gw, message);
  return continued?.workspace === workspace ? continued : openSession(gw, message, { workspace, title, busy: true });
}

export function submitTask(gw: Gateway, message: Incoming, { named, unknown, rest } = wordsOf(gw, message)) {
  const texts = intakeTexts[gw.language];
  if (unknown) return askAboutName(gw, message, unknown);
  const workspace = named ?? workspaceAt(gw, message);
  if (!workspace) return askForWorkspace(gw, message);
  if (named) stickTo(gw, message, named);
  if (!rest && !hasMoreThanText(message)) {
    warmUp(gw, workspace);
    const place = leaveNewThread(gw, message);
    return notify(gw, place, describePick(gw, place, workspace));
  }
  if (queueIsFull(gw, workspace)) {
    audit(gw, 'message.refused', { actor: authorOf(message) }, { why: 'queue full', workspace });
    return notify(gw, message, texts.queueFull(workspace));
  }

  const attachments = attachmentsOf(message);
  const fileName = attachments.find((attachment) => !attachment.voice)?.name;
  const title = titleFrom(gw, rest || message.forwards?.[0]?.text || fileName || '');
  const session = sessionFor(gw, message, workspace, title);
  gw.db.run`UPDATE sessions SET title = ${title} WHERE id = ${session.id} AND title = ''`;
  releaseFollowUps(gw, session.id);
  enqueue(gw, session, {
    task: { prompt: promptFrom(message, rest), attachments },
    sender: message.sender.id,
    origin: holdsForward(message) ? 'forward' : 'typed',
    message: message.joined ? undefined : message.message,
    sentAt: message.sentAt,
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
  const { named = run.workspace, unknown, rest } = wordsOf(gw, edit);
  if (run.state === 'running') return notify(gw, place, texts.editTooLate);
  if (run.endedAt) return notify(gw, place, texts.editIgnored);
  if (unknown || named !== run.workspace) return notify(gw, place, texts.editCannotMove(run.workspace));
  const prompt = promptFrom(edit, rest);
  saveTask(gw, run, { ...taskOf(gw, run), prompt });
  audit(gw, 'run.edited', { ...subjectOf(run), actor: authorOf(edit) }, measure(prompt));
  notify(gw, place, texts.editTaken);
}
