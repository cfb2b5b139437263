// Finds the workspace and the session that a message is for.

import { isFork, mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { findWorkspace, mayUse, workspacesOf } from '../workspaces/workspaces.ts';
import type { Incoming } from './incoming.ts';
import type { Session } from './store.ts';
import {
  chatAt,
  insertSession,
  latestSessionIn,
  sessionById,
  sessionStateOf,
  touchSession,
  updateSession,
} from './store.ts';
import { openThread, showState } from './threads.ts';

/**
 * Returns the workspace for a message sent at `place`: the thread's workspace, else the workspace or fork last picked
 * in the chat, else the chat's only workspace. Skips any that the chat may not use.
 */
export function workspaceAt(gw: Gateway, place: Place & Pick<Incoming, 'meantFor'>) {
  const pickedWorkspace = chatAt(gw, place).workspace ?? '';
  const pickedFork = isFork(pickedWorkspace) ? pickedWorkspace : undefined;
  const [firstWorkspace, secondWorkspace] = workspacesOf(gw, place);
  const candidates = [
    place.meantFor,
    place.thread ? latestSessionIn(gw, place)?.workspace : pickedFork,
    findWorkspace(gw, mainWorkspaceOf(pickedWorkspace))?.slug,
    secondWorkspace ? undefined : firstWorkspace?.slug,
  ];
  return candidates.find((workspace) => workspace && mayUse(gw, place, workspace));
}

/** Whether each new session in this chat gets a thread. */
export const makesThreads = (gw: Gateway, message: Incoming) => message.threads && !chatAt(gw, message).linear;

/** The open session that a task sent here would continue. In a chat with threads, the main view only starts new ones. */
export function sessionToContinue(gw: Gateway, message: Incoming, workspace = workspaceAt(gw, message)) {
  if (!message.thread && makesThreads(gw, message)) return undefined;
  const session = latestSessionIn(gw, message, workspace);
  return session && !session.closedAt && mayUse(gw, message, session.workspace) ? session : undefined;
}

interface NewSession {
  workspace: string;
  title: string;
  /** Whether a task opens the session, as opposed to a command such as `/new`. */
  hasTask: boolean;
}

/**
 * Finds the empty session that a command such as `/model` created in the main view to hold its setting. The main view's
 * next task takes that session over. Only chats with threads have such sessions.
 */
export function sessionAwaitingTask(gw: Gateway, message: Incoming, workspace: string) {
  const session = makesThreads(gw, message) && latestSessionIn(gw, { ...message, thread: undefined }, workspace);
  const isUnused = session && !session.title && !session.ownThread && sessionStateOf(gw, session.id) === 'idle';
  return isUnused ? session : undefined;
}

/**
 * Opens a session. It gets a new thread if the chat can make one, unless its task was sent in a thread with no open
 * session.
 */
export function openSession(gw: Gateway, message: Incoming, { workspace, title, hasTask }: NewSession): Session {
  function createSession(thread: string | undefined, ownThread: boolean) {
    const fields = { sender: message.sender.id, workspace, title, ownThread };
    const emptySession = sessionAwaitingTask(gw, message, workspace);
    if (!emptySession) return insertSession(gw, { ...message, thread }, fields);
    updateSession(gw, emptySession.id, { ...fields, thread });
    touchSession(gw, emptySession.id);
    return sessionById(gw, emptySession.id);
  }

  const previousSession = message.thread ? latestSessionIn(gw, message) : undefined;
  if (message.newThread && !previousSession) {
    const sessionInNewThread = createSession(message.thread, true);
    // With a task, `enqueue` names the thread. Without one, it must be named here.
    if (!hasTask) showState(gw, sessionInNewThread.id);
    return sessionInNewThread;
  }
  const isInFreeThread = message.thread && (!previousSession || previousSession.closedAt);
  if (!makesThreads(gw, message) || (hasTask && isInFreeThread))
    return createSession(message.thread, Boolean(previousSession?.ownThread));
  const session = createSession(undefined, true);
  openThread(gw, session, { from: message.thread ? undefined : message.message, hasTask });
  return session;
}
