// Who is served, where, and how far.

import type { Chat, Sender } from '../../../shared/wire/channel.ts';
import type { Gateway } from '../gateway.ts';
import type { Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { workspacesOf } from './bindings.ts';
import { chatAt } from './chats.ts';

export const isAllowed = (gw: Gateway, channel: string, sender: string) =>
  Boolean(gw.access.get(channel)?.allowFrom.includes(sender));

const operatorOf = (gw: Gateway, channel: string) => gw.access.get(channel)?.allowFrom[0] ?? '';

export const isOperator = (gw: Gateway, channel: string, sender: string) => operatorOf(gw, channel) === sender;

export const operatorChat = (gw: Gateway, channel: string): Place => ({
  channel,
  chat: { id: operatorOf(gw, channel), room: false },
});

/** A room that the config lists or the operator confirmed. */
export function isAcceptedRoom(gw: Gateway, room: Place) {
  const accepted = gw.access.get(room.channel)?.allowChats.includes(room.chat.id) || chatAt(gw, room).pairedAt;
  return Boolean(accepted && capabilitiesOf(gw, room.channel).rooms);
}

export const isServedRoom = (gw: Gateway, room: Place) => isAcceptedRoom(gw, room) && workspacesOf(gw, room).length > 0;

/** An allowed sender, in their own direct chat or in an accepted room that has a workspace. */
export function isServed(gw: Gateway, channel: string, { chat, sender }: { chat: Chat; sender: Sender }) {
  if (!isAllowed(gw, channel, sender.id)) return false;
  return chat.room ? isServedRoom(gw, { channel, chat }) : chat.id === sender.id;
}

/** The stricter of the chat's mode and the sender's. Someone who is no longer allowed may change nothing. */
export function isReadOnly(gw: Gateway, channel: string, chat: string, sender: string) {
  const modes = gw.access.get(channel)?.modes ?? {};
  return !isAllowed(gw, channel, sender) || modes[chat] === 'read-only' || modes[sender] === 'read-only';
}
