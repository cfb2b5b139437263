// Finds the person behind an id, and asks `may` about them in a chat.

import { actorOf } from '../../../../shared/base/actor.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { type Account, accountOn, type Person, TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import { type Action, may } from '../../../../shared/config/rights.ts';
import { addressedUserOf, chatWith } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { isUnconfirmed } from './store.ts';

/** Someone in a chat. An incoming message is one. Without `sender`, it is the person whom the place addresses. */
export type Asker = Place & { sender?: { id: string } };

export const askerAt = (place: Place, id: string): Asker => ({ ...place, sender: { id } });

/** The person who has this id on this channel. Undefined for a stranger. */
export const findPerson = (gw: Gateway, channel: string, id: string | null | undefined) =>
  id ? gw.people.byActor.get(actorOf(channel, id)) : undefined;

const idOf = ({ chat, sender }: Asker) => sender?.id ?? addressedUserOf(chat);

export const personOf = (gw: Gateway, asker: Asker) => findPerson(gw, asker.channel, idOf(asker));

/** The place that addresses the account's person. Their channel finds the conversation. */
export const directChatOf = ({ channel, id }: Account): Place => ({ channel, chat: chatWith(id) });

/** Whether the channel's `modes` mark the room or the person as read-only. */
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
    isUnconfirmed: isUnconfirmed(gw, asker.channel, idOf(asker)),
  });

/** Whether this is the direct chat of one of the workspace's operators, which is shown every chat's work there. */
export const isDirectChatOfOperator = (gw: Gateway, place: Place, workspace?: string) =>
  !place.chat.room && isPermitted(gw, place, 'operate', workspace);

/**
 * Whether the person may stop or reconfigure other people's work. A read-only mark in `modes` does not bar this, since
 * it changes no file.
 */
export const mayControlOthersWork = (gw: Gateway, asker: Asker, workspace?: string) =>
  may(personOf(gw, asker), 'approve', { workspace: workspace && mainWorkspaceOf(workspace) });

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

/** The chats whose things belong to `place` too: a room itself, or every direct chat of a direct chat's owner. */
export const ownChatsOf = (gw: Gateway, place: Place) =>
  (!place.chat.room && personOf(gw, place)?.accounts.map(directChatOf)) || [place];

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

/** Keeps the first of each person's direct chats. */
export const oneChatPerPerson = (gw: Gateway, chats: Place[]) =>
  chats.filter((chat) => chats.find((other) => personOf(gw, other) === personOf(gw, chat)) === chat);

/**
 * One direct chat for each operator to tell of something that arose on `channel`: those who are on that channel, or else
 * all. Without entries in `people`, the channels' operators are probably one person, so only the first is told.
 */
export function operatorChatsNear(gw: Gateway, action: 'operate' | 'administer', workspace?: string, channel?: string) {
  const chats = chatsOfThoseWhoMay(gw, action, workspace);
  const chatsOnChannel = chats.filter((chat) => chat.channel === channel);
  if (chatsOnChannel.length) return chatsOnChannel;
  return chats.some((chat) => personOf(gw, chat)?.hasEntry) ? oneChatPerPerson(gw, chats) : chats.slice(0, 1);
}

/**
 * Whether something lasting that this id made, such as a schedule, must end: its maker was removed, or is no longer an
 * operator of the workspace. Neither taking out a channel's section nor reordering `allowFrom` ends it.
 */
export function hasMakerLostRights(gw: Gateway, { channel, id }: Account, workspace: string) {
  const maker = findPerson(gw, channel, id);
  return maker ? maker.hasEntry && !may(maker, 'operate', { workspace }) : gw.access.has(channel);
}

/** Whether the config's `allowChats` has this room. */
export const isListedInConfig = (gw: Gateway, { channel, chat }: Place) =>
  Boolean(gw.access.get(channel)?.allowChats.includes(chat.id));
