// The thread that Caraka or the chat app makes for a session. One that a person made is never renamed or closed.

import { isFork } from '../../../shared/forks.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { setLinear, stickTo } from '../intake/chats.ts';
import type { Incoming } from '../intake/message.ts';
import { addressOf, type Context, orderAside, orderInTurn, type Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { showPreviewsIn } from '../runs/progress.ts';
import { findSession, latestSessionIn, placeOf, type Session, sessionById } from './sessions.ts';
import { GLYPHS, stateOf } from './state.ts';

function nameOf(gw: Gateway, session: Session, state = stateOf(gw, session)) {
  const name = [session.workspace, session.title].filter(Boolean).join(' · ');
  return capabilitiesOf(gw, session.channel).liveThreadNames ? `${GLYPHS[state]} ${name}` : name;
}

/** Goes first in the session's lane, so that its messages wait for the thread while its agent does not. */
export function openThread(gw: Gateway, session: Session, { from, busy }: { from?: string; busy: boolean }) {
  const name = nameOf(gw, session, busy ? 'running' : 'idle');
  gw.db.run`UPDATE sessions SET threadName = ${name} WHERE id = ${session.id}`;
  orderInTurn(gw, placeOf(session), { type: 'thread.open', to: addressOf(placeOf(session)), name, from });
}

export function takeThread(gw: Gateway, result: Result, { place }: Context) {
  const session = findSession(gw, place?.session);
  if (!session) return;
  if (result.type === 'thread') gw.db.run`UPDATE sessions SET thread = ${result.thread} WHERE id = ${session.id}`;
  else {
    gw.db.run`UPDATE sessions SET ownThread = 0 WHERE id = ${session.id}`;
    setLinear(gw, placeOf(session), true);
    if (isFork(session.workspace)) stickTo(gw, placeOf(session), session.workspace);
  }
  showState(gw, session.id);
}

export function forgetThread(gw: Gateway, place: Place) {
  const thread = findSession(gw, place.session)?.thread ?? place.thread;
  const forgotten = gw.db.run`UPDATE sessions SET thread = NULL, ownThread = 0
    WHERE channel = ${place.channel} AND chat = ${place.chat.id} AND thread = ${thread}`;
  if (forgotten) audit(gw, 'thread.gone', { session: place.session }, { chat: place.chat.id });
}

/** Brings the thread's name and the preview up to date with what the session is doing. */
export function showState(gw: Gateway, id: string) {
  const session = sessionById(gw, id);
  showPreviewsIn(gw, session);
  if (!session.ownThread || !session.thread) return;
  const name = nameOf(gw, session);
  if (name === session.threadName) return;
  gw.db.run`UPDATE sessions SET threadName = ${name} WHERE id = ${id}`;
  orderAside(
    gw,
    placeOf(session),
    { type: 'thread.rename', to: addressOf(placeOf(session)), name },
    { lane: `name ${id}` },
  );
}

export function closeThread(gw: Gateway, session: Session) {
  if (session.ownThread && session.thread)
    orderInTurn(gw, placeOf(session), { type: 'thread.close', to: addressOf(placeOf(session)) });
}

/**
 * For a message that opens no session. If the chat app made a thread for it, that thread is deleted.
 * Returns the message as it was typed: in the chat's main view.
 */
export function leaveNewThread(gw: Gateway, message: Incoming): Incoming {
  if (!message.newThread || latestSessionIn(gw, message)) return message;
  orderInTurn(gw, message, { type: 'thread.delete', to: addressOf(message) });
  return { ...message, thread: undefined, newThread: undefined };
}
