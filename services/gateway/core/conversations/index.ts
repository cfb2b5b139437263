// Conversations: chats, their sessions and threads, and the messages that go to them.

import type { Module } from '../../kernel/context.ts';
import { bindRoomsToOnlyWorkspace, moveChat } from './chats.ts';
import { addressToSession, onChannelReport, onDeliveryResult, onMessageBounced, retryDelivery } from './delivery.ts';
import { showResult } from './messages.ts';
import { isChatHeld, pruneSessions } from './store.ts';
import { onThreadOpened } from './threads.ts';

export const conversations: Module = {
  requests: { bounced: onMessageBounced, 'chat.moved': moveChat, report: onChannelReport },
  results: { send: onDeliveryResult, edit: onDeliveryResult, 'thread.open': onThreadOpened, inspect: showResult },
  retryOnResult: retryDelivery,
  completeOrder: addressToSession,
  isChatHeld,
  onStart: bindRoomsToOnlyWorkspace,
  onConfigChanged: bindRoomsToOnlyWorkspace,
  onPrune: pruneSessions,
};
