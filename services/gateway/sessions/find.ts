// Which workspace and which session a message means.

import { mainOf } from '../../../shared/forks.ts';
import { findFork } from '../forks/forks.ts';
import type { Gateway } from '../gateway.ts';
import { mayUse, workspacesOf } from '../intake/bindings.ts';
import { chatAt } from '../intake/chats.ts';
import type { Incoming } from '../intake/message.ts';
import type { Place } from '../outbox/outbox.ts';
import type { Run } from '../runs/runs.ts';
import { findSession, insertSession, latestSessionIn, openSessionsOf, type Session } from './sessions.ts';
import { openThread, showState } from './threads.ts';

export const findWorkspace = (gw: Gateway, slug: string | null | undefined) =>
  gw.config.workspaces.find((workspace) => workspace.slug.toLowerCase() === slug?.toLowerCase());

/** The thread's, else the one or the fork last picked in the chat, else the only one. Never one that the chat may not use. */
export function workspaceAt(gw: Gateway, place: Place & Pick<Incoming, 'meantFor'>) {
  const picked = chatAt(gw, place).workspace;
  const [only, second] = workspacesOf(gw, place);
  const candidates = [
    place.meantFor,
    place.thread ? latestSessionIn(gw, place)?.workspace : findFork(gw, picked)?.key,
    findWorkspace(gw, picked && mainOf(picked))?.slug,
    second ? undefined : only?.slug,
  ];
  return candidates.find((workspace) => workspace && mayUse(gw, place, workspace));
}

export const makesThreads = (gw: Gateway, message: Incoming) => message.threads && !chatAt(gw, message).linear;

/** The open session that a task sent here would continue. Beside threads, the chat itself only starts new ones. */
export function continuedBy(gw: Gateway, message: Incoming, workspace = workspaceAt(gw, message)) {
  if (!message.thread && makesThreads(gw, message)) return undefined;
  const session = latestSessionIn(gw, message, workspace);
  return session && !session.closedAt && mayUse(gw, message, session.workspace) ? session : undefined;
}

/** The chat's latest run that is under way. */
export const runningIn = (gw: Gateway, { channel, chat }: Place) =>
  gw.db.get<Run>`SELECT runs.* FROM runs INDEXED BY runs_open CROSS JOIN sessions ON sessions.id = session
    WHERE endedAt IS NULL AND state = 'running' AND channel = ${channel} AND chat = ${chat.id} ORDER BY usedAt DESC`;

/** The session that a command is about: this conversation's. Beside threads, the chat's running one, or else its latest. */
export function sessionAt(gw: Gateway, message: Incoming) {
  if (message.thread || !makesThreads(gw, message)) return continuedBy(gw, message);
  return findSession(gw, runningIn(gw, message)?.session) ?? openSessionsOf(gw, message, 1)[0];
}

interface Opening {
  workspace: string;
  title: string;
  /** A task starts with it, as opposed to `/new`. */
  busy: boolean;
}

/** Gets its own thread where one can be made, unless a task begins in a thread that no open session has. */
export function openSession(gw: Gateway, message: Incoming, { workspace, title, busy }: Opening): Session {
  const before = message.thread ? latestSessionIn(gw, message) : undefined;
  const fields = { sender: message.sender.id, workspace, title };
  if (message.newThread && !before) {
    const adopted = insertSession(gw, message, { ...fields, ownThread: true });
    // A task's thread gets its name as the task is queued.
    if (!busy) showState(gw, adopted.id);
    return adopted;
  }
  const staysPut = !makesThreads(gw, message) || (busy && message.thread && (!before || before.closedAt));
  if (staysPut) return insertSession(gw, message, { ...fields, ownThread: Boolean(before?.ownThread) });
  const session = insertSession(gw, { ...message, thread: undefined }, { ...fields, ownThread: true });
  openThread(gw, session, { from: message.thread ? undefined : message.message, busy });
  return session;
}
