// Turns a message into a run in the right workspace and session.

import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addressingOf, askAboutName } from '../addressing/at-name.ts';
import { askForWorkspace, describePick } from '../addressing/which-workspace.ts';
import { pickWorkspace } from '../conversations/chats.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { attachmentsOf, authorOf, hasForward, hasMoreThanText, promptFrom } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { openSession, sessionToContinue, workspaceAt } from '../conversations/routing.ts';
import { openSessionsOf, titleFrom, titleIfUntitled } from '../conversations/sessions.ts';
import { leaveNewThread } from '../conversations/threads.ts';
import { enqueue, isQueueFull } from './queue.ts';
import { warmUp } from './runner.ts';
import { newestRunOf, releaseFollowUps } from './store.ts';
import { runTexts } from './texts.ts';

/** A forward and its comment are sent within this time of each other. Platforms count in whole seconds. */
const FORWARD_AND_COMMENT_MS = 2000;

/** If a forward and its comment arrive separately, finds the session that the first of the two went to. */
export function sessionOfForwardPair(gw: Gateway, message: Incoming) {
  const [latest] = openSessionsOf(gw, message, 1);
  if (!latest || (message.thread && !message.newThread && message.thread !== latest.thread)) return undefined;
  const run = newestRunOf(gw, latest.id);
  if (!run?.sentAt || run.sender !== message.sender.id) return undefined;
  const sentTogether = Math.abs(message.sentAt - run.sentAt) <= FORWARD_AND_COMMENT_MS;
  return sentTogether && (run.origin === 'forward' || hasForward(message)) ? latest : undefined;
}

function sessionForTask(gw: Gateway, message: Incoming, workspace: string, title: string) {
  const session = sessionToContinue(gw, message, workspace) ?? sessionOfForwardPair(gw, message);
  if (session?.workspace !== workspace) return openSession(gw, message, { workspace, title, hasTask: true });
  titleIfUntitled(gw, session, title);
  return session;
}

export function submitTask(
  gw: Gateway,
  message: Incoming,
  { named, unknown, rest } = addressingOf(gw, message),
): undefined {
  if (unknown) return askAboutName(gw, message, unknown);
  const workspace = named ?? workspaceAt(gw, message);
  if (!workspace) return askForWorkspace(gw, message);
  if (named) pickWorkspace(gw, message, named);
  if (!rest && !hasMoreThanText(message)) {
    warmUp(gw, workspace);
    const place = leaveNewThread(gw, message);
    return notify(gw, place, describePick(gw, place, workspace));
  }
  if (isQueueFull(gw, workspace)) {
    audit(gw, 'message.refused', { actor: authorOf(message) }, { why: 'queue full', workspace });
    return notify(gw, message, runTexts[gw.language].queueFull(workspace));
  }

  const attachments = attachmentsOf(message);
  const fileName = attachments.find((attachment) => !attachment.voice)?.name;
  const title = titleFrom(gw, rest || message.forwards?.[0]?.text || fileName || '');
  const session = sessionForTask(gw, message, workspace, title);
  releaseFollowUps(gw, session.id);
  enqueue(gw, session, {
    task: { prompt: promptFrom(message, rest), attachments },
    sender: message.sender.id,
    origin: hasForward(message) ? 'forward' : 'typed',
    message: message.joined ? undefined : message.message,
    sentAt: message.sentAt,
  });
}
