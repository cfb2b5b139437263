// A session is one conversation with an agent: a thread, or a stretch of a chat that has none.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Address } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf, placeIn } from '../../kernel/outbox/place.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import type { Session } from './store.ts';
import { openSessionsIn, sessionById, updateSession } from './store.ts';

const TITLE_CHARS = 40;

/** More is scrubbed than is kept, so that a secret that begins in the title is recognised whole. */
export const titleFrom = (gw: Gateway, text: string) =>
  shorten(withoutCardMark(gw.scrub(text.slice(0, 4096))), TITLE_CHARS);

export function titleIfUntitled(gw: Gateway, session: Session, title: string) {
  if (!session.title) updateSession(gw, session.id, { title });
}

/** Latest first. A chat sees only its own, in the workspaces that it may use. */
export const openSessionsOf = (gw: Gateway, place: Place, most: number) =>
  openSessionsIn(gw, place, most).filter(({ workspace }) => mayUse(gw, place, workspace));

export const placeOf = (session: Session): Place => ({ ...placeIn(session), session: session.id });

/** Where the messages of a run or a fork go. */
export const placeFor = (gw: Gateway, { session }: { session: string }) => placeOf(sessionById(gw, session));

export const labelOf = ({ workspace, title }: Session) =>
  title ? md`**${workspace}** · ${title}` : md`**${workspace}**`;

/** A session's text and its address. Outside a thread, a header says which session speaks. */
export function addressedFrom(session: Session, text: string): { to: Address; text: string } {
  const to = addressOf(placeOf(session));
  return { to, text: to.thread || !text ? text : paragraphs(labelOf(session), text) };
}
