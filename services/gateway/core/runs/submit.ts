// Turns a message into a run in the right workspace and session.

import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf, owningMachineOf } from '../../kernel/machines/routing.ts';
import { askAboutUnknownWorkspace, parseAddressedMessage } from '../addressing/at-name.ts';
import { askForWorkspace, describeWorkspacePick } from '../addressing/which-workspace.ts';
import { pickWorkspace } from '../conversations/chats.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { attachmentsOf, authorOf, hasForward, hasMoreThanText, promptFrom } from '../conversations/incoming.ts';
import { notify } from '../conversations/messages.ts';
import { openSession, sessionToContinue, workspaceAt } from '../conversations/routing.ts';
import { openSessionsOf, placeOf, titleFrom, titleIfUntitled } from '../conversations/sessions.ts';
import type { Session } from '../conversations/store.ts';
import { discardUnusedThread } from '../conversations/threads.ts';
import { askerAt } from '../people/access.ts';
import { mayControlSession, refuseToControlSession } from './control.ts';
import { isAgentCommand } from './lookup.ts';
import type { NewRun } from './queue.ts';
import { enqueue, isQueueFull } from './queue.ts';
import { warmUp } from './runner.ts';
import { newestRunOf, releaseFollowUps } from './store.ts';
import { runTexts } from './texts.ts';

/**
 * The longest gap between a forwarded message and a comment for the two to count as sent together. It allows for chat
 * apps rounding times to whole seconds.
 */
const MAX_FORWARD_COMMENT_GAP_MS = 2000;

/**
 * A forwarded message and the sender's comment on it may arrive as two messages. If `message` is the second of such a
 * pair, returns the session that received the first.
 */
export function findSessionOfPairedForward(gw: Gateway, message: Incoming) {
  const [latestSession] = openSessionsOf(gw, message, 1);
  if (!latestSession || (message.thread && !message.newThread && message.thread !== latestSession.thread))
    return undefined;
  const run = newestRunOf(gw, latestSession.id);
  if (!run?.sentAt || run.sender !== message.sender.id) return undefined;
  const wereSentTogether = Math.abs(message.sentAt - run.sentAt) <= MAX_FORWARD_COMMENT_GAP_MS;
  return wereSentTogether && (run.origin === 'forward' || hasForward(message)) ? latestSession : undefined;
}

function sessionForTask(gw: Gateway, message: Incoming, workspace: string, title: string) {
  const session = sessionToContinue(gw, message, workspace) ?? findSessionOfPairedForward(gw, message);
  if (session?.workspace !== workspace) return openSession(gw, message, { workspace, title, hasTask: true });
  titleIfUntitled(gw, session, title);
  return session;
}

/** Lets a command change how a message's task is queued, once its session is known. */
type Enqueue = (gw: Gateway, session: Session, run: NewRun) => undefined;

/** Queues a new message's task. First releases the session's runs that are on hold, so that they run before it. */
export const enqueueMessage: Enqueue = (gw, session, run) => {
  if (mayControlSession(gw, askerAt(placeOf(session), run.sender), session)) releaseFollowUps(gw, session.id);
  return enqueue(gw, session, run);
};

export function submitTask(
  gw: Gateway,
  message: Incoming,
  { named: namedWorkspace, unknown: unknownName, rest: taskText } = parseAddressedMessage(gw, message),
  enqueueRun = enqueueMessage,
): undefined {
  if (unknownName) return askAboutUnknownWorkspace(gw, message, unknownName);
  const workspace = namedWorkspace ?? workspaceAt(gw, message);
  if (!workspace) return askForWorkspace(gw, message);
  const formerMachine = !machineOf(gw, workspace) && owningMachineOf(gw, workspace);
  if (formerMachine) return notify(gw, message, runTexts[gw.language].goneFromMachine(workspace, formerMachine));
  if (namedWorkspace) pickWorkspace(gw, message, namedWorkspace);
  if (!taskText && !hasMoreThanText(message)) {
    warmUp(gw, workspace);
    const place = discardUnusedThread(gw, message);
    return notify(gw, place, describeWorkspacePick(gw, place, workspace));
  }
  if (isQueueFull(gw, workspace)) {
    audit(gw, 'message.refused', { actor: authorOf(message) }, { why: 'queue full', workspace });
    return notify(gw, message, runTexts[gw.language].queueFull(workspace));
  }

  const attachments = attachmentsOf(message);
  const fileName = attachments.find((attachment) => !attachment.voice)?.name;
  const title = titleFrom(gw, taskText || message.forwards?.[0]?.text || fileName || '');
  const session = sessionForTask(gw, message, workspace, title);
  // An agent's own command can clear or reconfigure the session.
  const refusal = isAgentCommand(taskText) && refuseToControlSession(gw, message, session);
  if (refusal) return notify(gw, message, refusal);
  enqueueRun(gw, session, {
    task: { prompt: promptFrom(message, taskText), attachments },
    title,
    sender: message.sender.id,
    origin: hasForward(message) ? 'forward' : 'typed',
    message: message.joined ? undefined : message.message,
    sentAt: message.sentAt,
  });
}
