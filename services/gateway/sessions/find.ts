// Which workspace and which session a message means.
import { mainOf } from '../../../shared/forks.ts';
import { findFork } from '../forks/forks.ts';
import type { Gateway } from '../gateway.ts';
import { chatAt } from '../intake/chats.ts';
import type { Incoming } from '../intake/message.ts';
import type { Place } from '../outbox/outbox.ts';
import { insertSession, latestSessionIn, openSessionsOf, type Session } from './sessions.ts';
import { openThread } from './threads.ts';

export const findWorkspace = (gw: Gateway, slug: string | null | undefined) =>
  gw.config.workspaces.find((workspace) => workspace.slug.toLowerCase() === slug?.toLowerCase());

/** The thread's, else the one or the fork last picked in the chat, else the only one. */
export function workspaceAt(gw: Gateway, place: Place & Pick<Incoming, 'meantFor'>) {
  if (place.meantFor) return place.meantFor;
  const { workspaces } = gw.config;
  const picked = chatAt(gw, place).workspace;
  const ofThread = place.thread ? latestSessionIn(gw, place)?.workspace : undefined;
  return (
    ofThread ??
    (place.thread ? undefined : findFork(gw, picked)?.key) ??
    (findWorkspace(gw, picked && mainOf(picked)) ?? (workspaces.length === 1 ? workspaces[0] : undefined))?.slug
  );
}

export const makesThreads = (gw: Gateway, message: Incoming) => message.threads && !chatAt(gw, message).linear;

/** The open session that a task sent here would continue. Beside threads, the chat itself only starts new ones. */
export function continuedBy(gw: Gateway, message: Incoming, workspace = workspaceAt(gw, message)) {
  if (!message.thread && makesThreads(gw, message)) return undefined;
  const session = latestSessionIn(gw, message, workspace);
  return session?.closedAt ? undefined : session;
}

/** The session that a command is about: this conversation's, or beside threads the chat's latest. */
export const sessionAt = (gw: Gateway, message: Incoming) =>
  !message.thread && makesThreads(gw, message) ? openSessionsOf(gw, message, 1)[0] : continuedBy(gw, message);

interface Opening {
  workspace: string;
  title: string;
  /** A task starts with it, as opposed to `/new`. */
  busy: boolean;
}

/** Gets its own thread where one can be made, unless a task begins in a thread that no open session has. */
export function openSession(gw: Gateway, message: Incoming, { workspace, title, busy }: Opening): Session {
  const before = message.thread ? latestSessionIn(gw, message) : undefined;
  const staysPut = !makesThreads(gw, message) || (busy && message.thread && (!before || before.closedAt));
  const fields = { sender: message.sender.id, workspace, title };
  if (staysPut) return insertSession(gw, message, { ...fields, ownThread: Boolean(before?.ownThread) });
  const session = insertSession(gw, { ...message, thread: undefined }, { ...fields, ownThread: true });
  openThread(gw, session, { from: message.thread ? undefined : message.message, busy });
  return session;
}
