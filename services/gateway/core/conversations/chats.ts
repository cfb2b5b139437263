// Decides which chats Caraka serves, and stores the workspace that a chat has picked.

import { acceptedRoomsIn } from '../../../../shared/config/access.ts';
import { may } from '../../../../shared/config/rights.ts';
import { addressedUserOf } from '../../../../shared/wire/channel.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import type { Asker } from '../people/access.ts';
import { askerAt, isListedInConfig, isPermitted, personOf } from '../people/access.ts';
import { saveRoomWorkspaces, workspaceSlugsOfRoom } from '../workspaces/store.ts';
import { slugsOf, workspacesOf } from '../workspaces/workspaces.ts';
import type { Incoming } from './incoming.ts';
import { notify, orderInSequence } from './messages.ts';
import { chatAt, confirmedRoomIds, moveChatRows, updateChat } from './store.ts';
import { conversationTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** The chat app gave a room a new id. Modules must update their rows that hold the old id. */
    onChatMoved?(gw: Gateway, channel: string, oldChatId: string, newChatId: string): void;
    /** Called for a message that Caraka does not serve, because its chat or its sender is not allowed. */
    onUnservedMessage?(gw: Gateway, message: Incoming): void;
    /** Called when a scheduled task is due in an accepted room to which the operator has not assigned a workspace. */
    onRoomNeedsWorkspace?(gw: Gateway, room: Place): void;
  }
}

export const roomAt = (channel: string, id: string): Place => ({ channel, chat: { id, room: true } });

const isListedOrConfirmed = (gw: Gateway, room: Place) =>
  isListedInConfig(gw, room) || Boolean(chatAt(gw, room).pairedAt);

/**
 * Whether the room is accepted: the config lists it, or the operator confirmed it on a card. Always false on a channel
 * that does not support rooms.
 */
export const isAcceptedRoom = (gw: Gateway, room: Place) =>
  isListedOrConfirmed(gw, room) && Boolean(capabilitiesOf(gw, room.channel).rooms);

export const isServedRoom = (gw: Gateway, { channel, chat }: Place) =>
  isAcceptedRoom(gw, { channel, chat }) && workspacesOf(gw, { channel, chat }).length > 0;

/** Whether the sender is allowed, and is in their own direct chat or in an accepted room that has a workspace. */
export function isServed(gw: Gateway, place: Place, sender: string) {
  if (!isPermitted(gw, askerAt(place, sender), 'read')) return false;
  return place.chat.room ? isServedRoom(gw, place) : addressedUserOf(place.chat) === sender;
}

/**
 * Lists the ids of the channel's accepted rooms. Rooms that the operator confirmed on a card come first, and rooms from
 * the config's `allowChats` follow.
 */
export const acceptedRoomIds = (gw: Gateway, channel: string) =>
  acceptedRoomsIn(gw.access.get(channel), confirmedRoomIds(gw, channel));

/** Whether the asker may pick where the chat's next tasks go. A viewer may not in a room, where that affects others. */
export const mayRedirectChat = (gw: Gateway, asker: Asker) =>
  !asker.chat.room || !asker.sender || may(personOf(gw, asker), 'change');

/** Makes the chat's new sessions go to that workspace or fork, if the asker may pick one. */
export function pickWorkspace(gw: Gateway, asker: Asker, workspace: string) {
  if (mayRedirectChat(gw, asker)) updateChat(gw, asker, { workspace });
}

/** Orders the channel to post a setup check in the room: which messages the bot can read, and whether threads work. */
export function postRoomSetupCheck(gw: Gateway, room: Place) {
  orderInSequence(gw, room, { type: 'inspect', to: addressOf(room) });
}

/**
 * If the config has only one workspace, assigns it to every accepted room. The rooms then keep working when a second
 * workspace is added.
 */
export function bindRoomsToOnlyWorkspace(gw: Gateway) {
  if (gw.config.workspaces.length > 1) return;
  for (const channel of gw.access.keys()) {
    for (const room of acceptedRoomIds(gw, channel).map((id) => roomAt(channel, id)))
      if (!workspaceSlugsOfRoom(gw, room).length) saveRoomWorkspaces(gw, room, slugsOf(gw.config.workspaces));
  }
}

/**
 * Moves a room's data to the new id that the chat app gave it. A room that the config marks as read-only would become
 * writable under its new id, so such a room is not served until the config lists the new id.
 */
export function moveChat(gw: Gateway, { from, to }: RequestOf<'chat.moved'>, channel: string) {
  const [oldRoom, newRoom] = [roomAt(channel, from), roomAt(channel, to)];
  if (!isListedOrConfirmed(gw, oldRoom)) return IGNORED;
  audit(gw, 'chat.moved', { actor: channel }, { from, to });
  if (!workspaceSlugsOfRoom(gw, newRoom).length) saveRoomWorkspaces(gw, newRoom, workspaceSlugsOfRoom(gw, oldRoom));
  const accessModes = gw.access.get(channel)?.modes ?? {};
  if (accessModes[from] === 'read-only' && !accessModes[to])
    return notify(gw, newRoom, conversationTexts[gw.language].roomMoved(from, to));
  moveChatRows(gw, channel, from, to);
  updateChat(gw, newRoom, { pairedAt: Date.now() });
  for (const module of gw.modules) module.onChatMoved?.(gw, channel, from, to);
}
