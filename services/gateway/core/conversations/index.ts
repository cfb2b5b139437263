// Conversations: chats, their sessions and threads, and the messages that go to them.

import type { Module } from '../../kernel/context.ts';
import { bindRoomsToOnlyWorkspace, moveChat } from './chats.ts';
import { addressToSession, onBounced, onChannelReport, onDelivered, retryDelivery } from './delivery.ts';
import { showResult } from './messages.ts';
import { chatAt, pruneSessions } from './store.ts';
import { onThreadOpened } from './threads.ts';

export const conversations: Module = {
  requests: { bounced: onBounced, 'chat.moved': moveChat, report: onChannelReport },
  results: { send: onDelivered, edit: onDelivered, 'thread.open': onThreadOpened, inspect: showResult },
  retryOnResult: retryDelivery,
  completeOrder: addressToSession,
  isChatHeld: (gw, channel, id) => Boolean(chatAt(gw, { channel, chat: { id, room: false } }).held),
  onStart: bindRoomsToOnlyWorkspace,
  onPrune: pruneSessions,
};
