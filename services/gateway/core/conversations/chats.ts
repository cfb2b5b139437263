// Which chats are served, and what a chat has picked.

import { acceptedRoomsIn } from '../../../../shared/config/access.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { isAllowed, isListed } from '../people/access.ts';
import { saveBinding, slugsBoundTo } from '../workspaces/store.ts';
import { slugsOf, workspacesOf } from '../workspaces/workspaces.ts';
import type { Incoming } from './incoming.ts';
import { notify, orderInSequence } from './messages.ts';
import { chatAt, confirmedRoomsOn, moveChatRows, updateChat } from './store.ts';
import { conversationTexts } from './texts.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** A room has a new id. Rows that name the old one must follow. */
    onChatMoved?(gw: Gateway, channel: string, from: string, to: string): void;
    /** A message came from a chat that is not served, or from a stranger. */
    onUnservedMessage?(gw: Gateway, message: Incoming): void;
    /** A task was due in an accepted room that has no workspace. */
    onRoomNeedsWorkspace?(gw: Gateway, room: Place): void;
  }
}

export const roomAt = (channel: string, id: string): Place => ({ channel, chat: { id, room: true } });

const isListedOrConfirmed = (gw: Gateway, room: Place) => isListed(gw, room) || Boolean(chatAt(gw, room).pairedAt);

/** Whether the config lists the room or the operator confirmed it, and its channel supports rooms. */
export const isAcceptedRoom = (gw: Gateway, room: Place) =>
  isListedOrConfirmed(gw, room) && Boolean(capabilitiesOf(gw, room.channel).rooms);

export const isServedRoom = (gw: Gateway, room: Place) => isAcceptedRoom(gw, room) && workspacesOf(gw, room).length > 0;

/** Whether the sender is allowed, and is in their own direct chat or in an accepted room that has a workspace. */
export function isServed(gw: Gateway, place: Place, sender: string) {
  if (!isAllowed(gw, place.channel, sender)) return false;
  return place.chat.room ? isServedRoom(gw, place) : place.chat.id === sender;
}

/** The ids of the channel's accepted rooms, those confirmed latest first. */
export const acceptedRoomsOn = (gw: Gateway, channel: string) =>
  acceptedRoomsIn(gw.access.get(channel), confirmedRoomsOn(gw, channel));

/** Makes the chat's new sessions go to that workspace or fork. */
export function pickWorkspace(gw: Gateway, place: Place, workspace: string) {
  updateChat(gw, place, { workspace });
}

/** Has the channel tell the room which of its messages arrive, and whether threads work there. */
export function reportReadiness(gw: Gateway, room: Place) {
  orderInSequence(gw, room, { type: 'inspect', to: addressOf(room) });
}

/** If there is only one workspace, binds every accepted room to it. The stored binding holds when a second is added. */
export function bindRoomsToOnlyWorkspace(gw: Gateway) {
  if (gw.config.workspaces.length > 1) return;
  for (const channel of gw.access.keys()) {
    for (const room of acceptedRoomsOn(gw, channel).map((id) => roomAt(channel, id)))
      if (!slugsBoundTo(gw, room).length) saveBinding(gw, room, slugsOf(gw.config.workspaces));
  }
}

/**
 * Follows a room to its new id. A room that is read-only by its old id is not served until the config has the new one.
 */
export function moveChat(gw: Gateway, { from, to }: RequestOf<'chat.moved'>, channel: string) {
  const [before, after] = [roomAt(channel, from), roomAt(channel, to)];
  if (!isListedOrConfirmed(gw, before)) return IGNORED;
  audit(gw, 'chat.moved', { actor: channel }, { from, to });
  if (!slugsBoundTo(gw, after).length) saveBinding(gw, after, slugsBoundTo(gw, before));
  const modes = gw.access.get(channel)?.modes ?? {};
  if (modes[from] === 'read-only' && !modes[to])
    return notify(gw, after, conversationTexts[gw.language].roomMoved(from, to));
  moveChatRows(gw, channel, from, to);
  updateChat(gw, after, { pairedAt: Date.now() });
  for (const module of gw.modules) module.onChatMoved?.(gw, channel, from, to);
}
