// Who is served, where, and how far.
import type { Chat, Sender } from '../../../shared/wire/channel.ts';
import type { Gateway } from '../gateway.ts';
import type { Place } from '../outbox/outbox.ts';
import { capabilitiesOf } from '../peers/peers.ts';
import { chatAt } from './chats.ts';

export const isAllowed = (gw: Gateway, channel: string, sender: string) =>
  Boolean(gw.access.get(channel)?.allowFrom.includes(sender));

const operatorOf = (gw: Gateway, channel: string) => gw.access.get(channel)?.allowFrom[0] ?? '';

export const isOperator = (gw: Gateway, channel: string, sender: string) => operatorOf(gw, channel) === sender;

export const operatorChat = (gw: Gateway, channel: string): Place => ({
  channel,
  chat: { id: operatorOf(gw, channel), room: false },
});

/** An allowed sender, in their own direct chat or in a room that the config lists or the operator confirmed. */
export function isServed(gw: Gateway, channel: string, { chat, sender }: { chat: Chat; sender: Sender }) {
  if (!isAllowed(gw, channel, sender.id)) return false;
  if (!chat.room) return chat.id === sender.id;
  const confirmed = gw.access.get(channel)?.allowChats.includes(chat.id) || chatAt(gw, { channel, chat }).pairedAt;
  return Boolean(confirmed && capabilitiesOf(gw, channel).rooms);
}

/** The stricter of the chat's mode and the sender's. Someone who is no longer allowed may change nothing. */
export function isReadOnly(gw: Gateway, channel: string, chat: string, sender: string) {
  const modes = gw.access.get(channel)?.modes ?? {};
  return !isAllowed(gw, channel, sender) || modes[chat] === 'read-only' || modes[sender] === 'read-only';
}
