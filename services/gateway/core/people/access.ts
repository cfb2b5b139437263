// Finds the person behind an id, and asks `may` about them in a chat. All of this comes from the config.

import { actorOf } from '../../../../shared/base/actor.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { type Account, accountOn, type Person, TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import { type Action, may } from '../../../../shared/config/rights.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';

/** Someone in a chat. An incoming message is one. Without `sender`, it is the owner of a direct chat. */
export type Asker = Place & { sender?: { id: string } };

export const askerAt = (place: Place, id: string): Asker => ({ ...place, sender: { id } });

/** The person who has this id on this channel. Undefined for a stranger. */
export const findPerson = (gw: Gateway, channel: string, id: string | null | undefined) =>
  id ? gw.people.byActor.get(actorOf(channel, id)) : undefined;

const idOf = ({ chat, sender }: Asker) => sender?.id ?? (chat.room ? undefined : chat.id);

export const personOf = (gw: Gateway, asker: Asker) => findPerson(gw, asker.channel, idOf(asker));

export const directChatOf = ({ channel, id }: Account): Place => ({ channel, chat: { id, room: false } });

/** Whether the channel's `modes` mark the chat or the sender as read-only. */
function isMarkedReadOnly(gw: Gateway, asker: Asker) {
  const modes = gw.access.get(asker.channel)?.modes ?? {};
  return [asker.chat.id, idOf(asker)].some((id) => id && modes[id] === 'read-only');
}

/**
 * Whether the person may take the action from this chat. `workspace` may be a fork. To also heed which workspaces a
 * room may use, call `mayUse`.
 */
export const isPermitted = (gw: Gateway, asker: Asker, action: Action, workspace?: string) =>
  may(personOf(gw, asker), action, {
    workspace: workspace && mainWorkspaceOf(workspace),
    isReadOnly: isMarkedReadOnly(gw, asker),
  });

/** Whether two ids belong to one person. */
export function isSamePerson(gw: Gateway, first: Account, second: Account) {
  if (first.channel === second.channel) return first.id === second.id;
  return accountOn(findPerson(gw, first.channel, first.id), second.channel)?.id === second.id;
}

/**
 * Whether what belongs to the chat `other` belongs to `place` too: it is that chat, or both are direct chats of one
 * person.
 */
export function isOwnChat(gw: Gateway, { channel, chat }: Place, other: { channel: string; chat: string }) {
  if (channel === other.channel) return chat.id === other.chat;
  return !chat.room && isSamePerson(gw, { channel, id: chat.id }, { channel: other.channel, id: other.chat });
}

/** The person's direct chat on this channel, or else on their first. Undefined if none of their channels is set up. */
export function directChatNear(person: Person, channel: string) {
  const account = accountOn(person, channel) ?? person.accounts[0];
  return account && directChatOf(account);
}

/**
 * The direct chats, on chat apps, of everyone who may take the action. The terminal is left out, since nobody may be
 * looking at it.
 */
export const chatsOfThoseWhoMay = (gw: Gateway, action: Action, workspace?: string) =>
  gw.people.all
    .flatMap(({ accounts }) => accounts.map(directChatOf))
    .filter((chat) => chat.channel !== TERMINAL_ACCOUNT.channel && isPermitted(gw, chat, action, workspace));

/** Whether the config's `allowChats` has this room. */
export const isListedInConfig = (gw: Gateway, { channel, chat }: Place) =>
  Boolean(gw.access.get(channel)?.allowChats.includes(chat.id));

export const isAllowed = (gw: Gateway, channel: string, sender: string) => Boolean(findPerson(gw, channel, sender));

export const isOperator = (gw: Gateway, channel: string, id: string) =>
  isPermitted(gw, directChatOf({ channel, id }), 'operate');

export const operatorChat = (gw: Gateway, channel: string): Place =>
  gw.people.all
    .flatMap((person) => (may(person, 'administer') && accountOn(person, channel)) || [])
    .map(directChatOf)[0] ?? directChatOf(TERMINAL_ACCOUNT);

export const isOperatorsChat = (gw: Gateway, { channel, chat }: Place) =>
  !chat.room && isOperator(gw, channel, chat.id);

export const operatorChatsOnApps = (gw: Gateway) => chatsOfThoseWhoMay(gw, 'administer');

export const isReadOnly = (gw: Gateway, place: Place, sender: string) =>
  !isPermitted(gw, askerAt(place, sender), 'change');
