// The intake feature receives everything that a person sends, and turns it into a task, a command or an answer to a
// card.

import { actorOf } from '../../../../shared/base/actor.ts';
import { chatWith } from '../../../../shared/wire/channel.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { notify } from '../../core/conversations/messages.ts';
import { findPerson } from '../../core/people/access.ts';
import { openRunsOfChat, shownStateOf } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { countOrdersForChat } from '../../kernel/outbox/store.ts';
import { peerTexts } from '../../kernel/peers/texts.ts';
import { helpCommand, menuEntries } from './commands.ts';
import { addPendingMessage, restartWaitForPieces, takeFreeSlot, takePendingMessage } from './pending.ts';
import { receiveMessage, receiveTap, releasePendingMessage } from './receive.ts';
import { staleChoice } from './stale.ts';
import {
  allPendingMessages,
  countPendingMessages,
  deletePendingMessage,
  pruneMessageHashes,
  shiftPendingDeadlines,
} from './store.ts';

/**
 * Counts the chat's pending messages, unfinished tasks and unsent replies. A task that waits for a paused task, or for
 * the daily cost limit, is not counted.
 */
function countChatBacklog(gw: Gateway, place: Place) {
  const tasks = openRunsOfChat(gw, place).filter(({ id, held }) => !held && shownStateOf(gw, id) !== 'parked');
  return countPendingMessages(gw, place) + tasks.length + countOrdersForChat(gw, place.chat.id);
}

function dropMessagesOfRemovedPeople(gw: Gateway) {
  for (const { seq, channel, sender } of allPendingMessages(gw)) {
    if (findPerson(gw, channel, sender)) continue;
    deletePendingMessage(gw, seq);
    audit(gw, 'message.refused', { actor: actorOf(channel, sender) }, { why: 'sender removed' });
  }
}

export const intake: Module = {
  commands: [helpCommand],
  requests: {
    message: receiveMessage,
    tap: receiveTap,
    menu: (gw) => ({ entries: menuEntries(gw) }),
    backlog: (gw, { chat }, channel) => ({ count: countChatBacklog(gw, { channel, chat: chatWith(chat) }) }),
  },
  choices: [staleChoice],
  timers: { inbox: (gw, seq) => releasePendingMessage(gw, Number(seq)) },
  onTimerFailed(gw, kind, seq) {
    const message = kind === 'inbox' && takePendingMessage(gw, Number(seq));
    if (message) notify(gw, message, peerTexts[gw.language].bug);
  },
  takeMessageSlot: takeFreeSlot,
  onResubmitted: (gw, message) => addPendingMessage(gw, message),
  onRequestFailed(gw, request, channel) {
    if (request.type !== 'message') return;
    const place = { ...request, channel };
    if (isServed(gw, place, request.sender.id)) notify(gw, place, peerTexts[gw.language].bug);
  },
  onRightsChanged: dropMessagesOfRemovedPeople,
  onStart: restartWaitForPieces,
  onPeerConnected(gw, peer) {
    if (gw.access.has(peer)) restartWaitForPieces(gw);
  },
  onClockSetBack: shiftPendingDeadlines,
  onPrune: pruneMessageHashes,
};
