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
 * The thread's workspace, else the workspace or fork last picked in the chat, else the only one. The chat must be
 * allowed to use it.
 */
export function workspaceAt(gw: Gateway, place: Place & Pick<Incoming, 'meantFor'>) {
  const picked = chatAt(gw, place).workspace ?? '';
  const pickedFork = isFork(picked) ? picked : undefined;
  const [only, second] = workspacesOf(gw, place);
  const candidates = [
    place.meantFor,
    place.thread ? latestSessionIn(gw, place)?.workspace : pickedFork,
    findWorkspace(gw, mainWorkspaceOf(picked))?.slug,
    second ? undefined : only?.slug,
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
 * In a chat with threads, the unused session in which `/model` and the like store settings for the main view's next
 * task.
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
  function createIn(thread: string | undefined, ownThread: boolean) {
    const fields = { sender: message.sender.id, workspace, title, ownThread };
    const prepared = sessionAwaitingTask(gw, message, workspace);
    if (!prepared) return insertSession(gw, { ...message, thread }, fields);
    updateSession(gw, prepared.id, { ...fields, thread });
    touchSession(gw, prepared.id);
    return sessionById(gw, prepared.id);
  }

  const before = message.thread ? latestSessionIn(gw, message) : undefined;
  if (message.newThread && !before) {
    const adopted = createIn(message.thread, true);
    // A task's thread gets its name as the task is queued.
    if (!hasTask) showState(gw, adopted.id);
    return adopted;
  }
  const isInFreeThread = message.thread && (!before || before.closedAt);
  if (!makesThreads(gw, message) || (hasTask && isInFreeThread))
    return createIn(message.thread, Boolean(before?.ownThread));
  const session = createIn(undefined, true);
  openThread(gw, session, { from: message.thread ? undefined : message.message, hasTask });
  return session;
}
