// Finds the workspace and the session that a message is for.

import { isFork, mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { Gateway } from '../../kernel/context.ts';
import { owningMachineOf } from '../../kernel/machines/routing.ts';
import type { Asker } from '../people/access.ts';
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
import { openThread, showSessionState } from './threads.ts';

/**
 * Returns the workspace for a message sent at `place`: the thread's workspace, else the workspace or fork last picked
 * in the chat, else the chat's only workspace. Skips any that the chat may not use, but never
 * for one on another machine: the sender is then asked.
 */
export function workspaceAt(gw: Gateway, place: Asker & Pick<Incoming, 'meantFor'>) {
  const pickedWorkspace = chatAt(gw, place).workspace ?? '';
  const pickedFork = isFork(pickedWorkspace) ? pickedWorkspace : undefined;
  const [firstWorkspace, secondWorkspace] = workspacesOf(gw, place);
  const candidateWorkspaces = [
    place.meantFor,
    place.thread ? latestSessionIn(gw, place)?.workspace : pickedFork,
    findWorkspace(gw, mainWorkspaceOf(pickedWorkspace))?.slug,
    secondWorkspace ? undefined : firstWorkspace?.slug,
  ];
  const usableWorkspace = candidateWorkspaces.find((workspace) => workspace && mayUse(gw, place, workspace));
  const meantWorkspace = place.meantFor ?? candidateWorkspaces[1] ?? pickedWorkspace;
  if (!usableWorkspace || !meantWorkspace || meantWorkspace === usableWorkspace) return usableWorkspace;
  return owningMachineOf(gw, meantWorkspace) === owningMachineOf(gw, usableWorkspace) ? usableWorkspace : undefined;
}

/** Whether each new session in this chat gets a thread. */
export const usesSessionThreads = (gw: Gateway, message: Incoming) => message.threads && !chatAt(gw, message).linear;

/**
 * Finds the open session that a task in this message would continue. In a chat with threads, a message outside every
 * thread continues none: it starts a new session.
 */
export function sessionToContinue(gw: Gateway, message: Incoming, workspace = workspaceAt(gw, message)) {
  if (!message.thread && usesSessionThreads(gw, message)) return undefined;
  const session = latestSessionIn(gw, message, workspace);
  return session && !session.closedAt && mayUse(gw, message, session.workspace) ? session : undefined;
}

interface NewSessionOptions {
  workspace: string;
  title: string;
  /** True if the session is opened for a task, and false if it is opened by a command such as `/new`. */
  hasTask: boolean;
}

/**
 * In a chat with threads, a command such as `/model` that is sent outside every thread stores its setting in a new,
 * empty session. This function finds that session, so that the next task can use it.
 */
export function sessionAwaitingTask(gw: Gateway, message: Incoming, workspace: string) {
  const session = usesSessionThreads(gw, message) && latestSessionIn(gw, { ...message, thread: undefined }, workspace);
  const isUnused = session && !session.title && !session.ownThread && sessionStateOf(gw, session.id) === 'idle';
  return isUnused ? session : undefined;
}

/**
 * Opens a session, in a new thread if the chat supports threads. A task that was sent in a thread with no open session
 * uses that thread instead.
 */
export function openSession(gw: Gateway, message: Incoming, { workspace, title, hasTask }: NewSessionOptions): Session {
  function createSession(thread: string | undefined, ownThread: boolean) {
    const sessionFields = { sender: message.sender.id, workspace, title, ownThread };
    const emptySession = sessionAwaitingTask(gw, message, workspace);
    if (!emptySession) return insertSession(gw, { ...message, thread }, sessionFields);
    updateSession(gw, emptySession.id, { ...sessionFields, thread });
    touchSession(gw, emptySession.id);
    return sessionById(gw, emptySession.id);
  }

  const previousSession = message.thread ? latestSessionIn(gw, message) : undefined;
  if (message.newThread && !previousSession) {
    const sessionInNewThread = createSession(message.thread, true);
    // `enqueue` renames the thread when it queues a task. There is no task here, so rename the thread now.
    if (!hasTask) showSessionState(gw, sessionInNewThread.id);
    return sessionInNewThread;
  }
  const isInThreadWithoutOpenSession = message.thread && (!previousSession || previousSession.closedAt);
  if (!usesSessionThreads(gw, message) || (hasTask && isInThreadWithoutOpenSession))
    return createSession(message.thread, Boolean(previousSession?.ownThread));
  const session = createSession(undefined, true);
  openThread(gw, session, { fromMessageId: message.thread ? undefined : message.message, hasTask });
  return session;
}
