// Opens, renames and closes a session's thread. A thread that a person made is never renamed or closed.

import { isFork } from '../../../../shared/base/forks.ts';
import type { SessionState } from '../../../../shared/schema/rows.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { replaceWaitingOrders } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import type { OrderContext } from '../../kernel/outbox/store.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { pickWorkspace } from './chats.ts';
import type { Incoming } from './incoming.ts';
import { orderInSequence } from './messages.ts';
import { placeOf } from './sessions.ts';
import type { Session } from './store.ts';
import {
  detachThread,
  findSession,
  latestSessionIn,
  sessionById,
  sessionStateOf,
  updateChat,
  updateSession,
} from './store.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** Called when the session's state or its thread may have changed. */
    onSessionChanged?(gw: Gateway, session: Session): void;
  }
}

export const STATE_MARKS: Record<SessionState, string> = {
  idle: '💬',
  queued: '🕓',
  running: '⚙️',
  awaiting: '✋',
  background: '🔄',
  done: '✅',
  failed: '❌',
  cancelled: '⏹',
  parked: '⏸',
  closed: '🗄',
};

function threadNameOf(gw: Gateway, session: Session, state: SessionState) {
  const name = [session.workspace, session.title].filter(Boolean).join(' · ');
  return capabilitiesOf(gw, session.channel).liveThreadNames ? `${STATE_MARKS[state]} ${name}` : name;
}

/**
 * Orders the channel to create the session's thread. The session's messages wait until the thread exists, but the agent
 * does not wait.
 */
export function openThread(
  gw: Gateway,
  session: Session,
  { fromMessageId, hasTask }: { fromMessageId?: string; hasTask: boolean },
) {
  const name = threadNameOf(gw, session, hasTask ? 'running' : 'idle');
  const place = placeOf(session);
  updateSession(gw, session.id, { threadName: name });
  orderInSequence(gw, place, { type: 'thread.open', to: addressOf(place), name, from: fromMessageId });
}

/** Stores the session's new thread. If none could be made, the chat goes on without threads. */
export function onThreadOpened(gw: Gateway, result: ResultOf<'thread.open'>, { place }: OrderContext) {
  const session = findSession(gw, place?.session);
  if (!session) return;
  if (result.type === 'thread') {
    updateSession(gw, session.id, { thread: result.thread });
  } else {
    updateSession(gw, session.id, { ownThread: false });
    updateChat(gw, placeOf(session), { linear: true });
    if (isFork(session.workspace)) pickWorkspace(gw, placeOf(session), session.workspace);
  }
  showSessionState(gw, session.id);
}

export function forgetThread(gw: Gateway, place: Place) {
  const thread = findSession(gw, place.session)?.thread ?? place.thread;
  if (detachThread(gw, { ...place, thread }))
    audit(gw, 'thread.gone', { session: place.session }, { chat: place.chat.id });
}

/** Updates the session's thread name to match its state, and lets other modules refresh what they show of it. */
export function showSessionState(gw: Gateway, sessionId: string) {
  const session = sessionById(gw, sessionId);
  for (const module of gw.modules) module.onSessionChanged?.(gw, session);
  if (!session.ownThread || !session.thread) return;
  const name = threadNameOf(gw, session, sessionStateOf(gw, sessionId));
  if (name === session.threadName) return;
  const place = placeOf(session);
  updateSession(gw, sessionId, { threadName: name });
  replaceWaitingOrders(
    gw,
    place.channel,
    { place, order: { type: 'thread.rename', to: addressOf(place), name } },
    `name ${sessionId}`,
  );
}

export function closeThread(gw: Gateway, sessionId: string) {
  const session = sessionById(gw, sessionId);
  const place = placeOf(session);
  if (session.ownThread && session.thread) orderInSequence(gw, place, { type: 'thread.close', to: addressOf(place) });
}

/**
 * Some chat apps create a thread for each new message. If the message opened no session, this deletes that thread, and
 * returns the message addressed to the chat's main view instead.
 */
export function discardUnusedThread(gw: Gateway, message: Incoming): Incoming {
  if (!message.newThread || latestSessionIn(gw, message)) return message;
  orderInSequence(gw, message, { type: 'thread.delete', to: addressOf(message) });
  return { ...message, thread: undefined, newThread: undefined };
}
