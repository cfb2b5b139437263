// Who may use a channel, who its operator is, and who is read-only. All of this comes from the config.

import { operatorIn } from '../../../../shared/config/access.ts';
import { TERMINAL_USER } from '../../../../shared/config/schema.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';

export const isAllowed = (gw: Gateway, channel: string, sender: string) =>
  Boolean(gw.access.get(channel)?.allowFrom.includes(sender));

const operatorOf = (gw: Gateway, channel: string) => operatorIn(gw.access.get(channel));

export const isOperator = (gw: Gateway, channel: string, sender: string) => operatorOf(gw, channel) === sender;

export const operatorChat = (gw: Gateway, channel: string): Place => ({
  channel,
  chat: { id: operatorOf(gw, channel), room: false },
});

export const isOperatorsChat = (gw: Gateway, { channel, chat }: Place) =>
  !chat.room && isOperator(gw, channel, chat.id);

/** The operator's direct chat on each chat app. The terminal is left out, since nobody may be looking at it. */
export const operatorChatsOnApps = (gw: Gateway) =>
  [...gw.access.keys()].map((channel) => operatorChat(gw, channel)).filter(({ chat }) => chat.id !== TERMINAL_USER);

/** Whether the config's `allowChats` has this room. */
export const isListedInConfig = (gw: Gateway, { channel, chat }: Place) =>
  Boolean(gw.access.get(channel)?.allowChats.includes(chat.id));

/** Whether the chat or the sender is read-only. A sender who is no longer allowed counts as read-only. */
export function isReadOnly(gw: Gateway, { channel, chat }: Place, sender: string) {
  const accessModes = gw.access.get(channel)?.modes ?? {};
  return !isAllowed(gw, channel, sender) || accessModes[chat.id] === 'read-only' || accessModes[sender] === 'read-only';
}
