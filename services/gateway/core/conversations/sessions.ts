// Helpers for a session's title, label and place. A session is one conversation with an agent.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Address } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf, placeOfRow } from '../../kernel/outbox/place.ts';
import type { Asker } from '../people/access.ts';
import { personOf } from '../people/access.ts';
import { mayUse } from '../workspaces/workspaces.ts';
import type { Session } from './store.ts';
import { openSessionsIn, sessionById, updateSession } from './store.ts';

const MAX_TITLE_CHARS = 40;

/**
 * Makes a session's title from a text. Scrubbing comes before shortening, because the scrubber would not recognise a
 * secret that is cut in half.
 */
export const titleFrom = (gw: Gateway, text: string) =>
  shorten(withoutCardMark(gw.scrub(text.slice(0, 4096))), MAX_TITLE_CHARS);

export function titleIfUntitled(gw: Gateway, session: Session, title: string) {
  if (!session.title) updateSession(gw, session.id, { title });
}

/** The chat's open sessions in the workspaces that the asker may use there, latest first. */
export function openSessionsOf(gw: Gateway, asker: Asker, limit: number) {
  // A limited person's sessions may lie behind any number of sessions that they cannot see.
  const rowLimit = personOf(gw, asker)?.workspaces ? Number.MAX_SAFE_INTEGER : limit;
  return openSessionsIn(gw, asker, rowLimit)
    .filter(({ workspace }) => mayUse(gw, asker, workspace))
    .slice(0, limit);
}

export const placeOf = (session: Session): Place => ({ ...placeOfRow(session), session: session.id });

/** Returns the place to which the messages of a run or a fork are sent. */
export const placeFor = (gw: Gateway, { session }: { session: string }) => placeOf(sessionById(gw, session));

export const labelOf = ({ workspace, title }: Session) =>
  title ? md`**${workspace}** · ${title}` : md`**${workspace}**`;

/** Addresses a text to the session's place. Outside a thread, a header names the session that it comes from. */
export function addressSessionText(session: Session, text: string): { to: Address; text: string } {
  const to = addressOf(placeOf(session));
  return { to, text: to.thread || !text ? text : paragraphs(labelOf(session), text) };
}
