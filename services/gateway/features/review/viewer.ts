// Who is looking at the page, and which sessions' work they may see there: what their chats would show them.

import { accountOn, type Person } from '../../../../shared/config/people.ts';
import type { Sender } from '../../../../shared/wire/channel.ts';
import { storedNameOf } from '../../core/choices/voters.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { directChatOf, findPerson, isDirectChatOfOperator } from '../../core/people/access.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { hasVisitedRoom, type SignIn } from './store.ts';

/** A person in their direct chat on the channel that signed them in. */
export interface Viewer extends Place {
  sender: Sender;
  person: Person;
  /** Names the sign-in. */
  proof: string;
}

/** Undefined if the account is not served. */
export function viewerOf(
  gw: Gateway,
  { channel, account: id, name, proof }: Pick<SignIn, 'channel' | 'account' | 'name' | 'proof'>,
) {
  const person = findPerson(gw, channel, id);
  const directChat = directChatOf({ channel, id });
  if (!person || !isServed(gw, directChat, id)) return undefined;
  return { ...directChat, person, proof, sender: { id, name: storedNameOf(person) ?? name } } satisfies Viewer;
}

/**
 * The viewer as someone who writes in the session's chat, or undefined if they are not in it. The gateway cannot list a
 * room's members, so it counts `author`, whose task or card is in question, and whoever lately asked for the page there.
 */
export function seatIn(gw: Gateway, viewer: Viewer, session: Session, author: string) {
  const account = accountOn(viewer.person, session.channel);
  if (!account || !mayUse(gw, viewer, session.workspace)) return undefined;
  const seat = { ...placeOf(session), sender: { ...viewer.sender, id: account.id } };
  if (!isServed(gw, seat, account.id) || !mayUse(gw, seat, session.workspace)) return undefined;
  return !session.room || author === account.id || hasVisitedRoom(gw, account, session.chat) ? seat : undefined;
}

export const maySee = (gw: Gateway, viewer: Viewer, session: Session, author: string) =>
  isDirectChatOfOperator(gw, viewer, session.workspace) || Boolean(seatIn(gw, viewer, session, author));
