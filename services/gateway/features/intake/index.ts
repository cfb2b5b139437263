// Intake: everything that a person sends, up to the point where it is a task, a command or a decision.

import { roleOf } from '../../../../shared/wire/frames.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { notify } from '../../core/conversations/messages.ts';
import { openRunsOfChat } from '../../core/runs/store.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { countOrdersForChat } from '../../kernel/outbox/store.ts';
import { peerTexts } from '../../kernel/peers/texts.ts';
import { helpCommand, menuEntries } from './commands.ts';
import { addPending, restartWaitForPieces, takePending } from './pending.ts';
import { receiveMessage, receiveTap, releasePending } from './receive.ts';
import { staleChoice } from './stale.ts';
import { countPendingMessages, pruneHashes, shiftWaits } from './store.ts';

/**
 * Counts the chat's pending messages, unfinished tasks and unsent replies. Tasks held behind a paused one do not count.
 */
function backlogOf(gw: Gateway, place: Place) {
  const tasks = openRunsOfChat(gw, place).filter(({ held }) => !held);
  return countPendingMessages(gw, place) + tasks.length + countOrdersForChat(gw, place.chat.id);
}

export const intake: Module = {
  commands: [helpCommand],
  requests: {
    message: receiveMessage,
    tap: receiveTap,
    menu: (gw) => ({ entries: menuEntries(gw) }),
    backlog: (gw, { chat }, channel) => ({ count: backlogOf(gw, { channel, chat: { id: chat, room: false } }) }),
  },
  choices: [staleChoice],
  timers: { inbox: (gw, seq) => releasePending(gw, Number(seq)) },
  onTimerFailed(gw, kind, seq) {
    const message = kind === 'inbox' && takePending(gw, Number(seq));
    if (message) notify(gw, message, peerTexts[gw.language].bug);
  },
  onResubmitted: (gw, message) => addPending(gw, message),
  onRequestFailed(gw, request, channel) {
    if (request.type !== 'message') return;
    const place = { ...request, channel };
    if (isServed(gw, place, request.sender.id)) notify(gw, place, peerTexts[gw.language].bug);
  },
  onStart: restartWaitForPieces,
  onPeerConnected(gw, peer) {
    if (roleOf(peer) === 'channel') restartWaitForPieces(gw);
  },
  onClockSetBack: shiftWaits,
  onPrune: pruneHashes,
};
