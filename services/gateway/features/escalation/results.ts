// Copies a task's result to its sender's direct chat on another channel, when the task's own channel stays down. The
// original stays in the outbox, so the session's thread is whole once the channel is back.

import { actorOf } from '../../../../shared/base/actor.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { send } from '../../core/conversations/messages.ts';
import { labelOf } from '../../core/conversations/sessions.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { directChatOf, findPerson } from '../../core/people/access.ts';
import { subjectOf } from '../../core/runs/lookup.ts';
import { findRun, type Run } from '../../core/runs/store.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import { titleOfChannel } from '../../kernel/config/channels.ts';
import type { Gateway } from '../../kernel/context.ts';
import { openOrdersInLane, unsealEntry } from '../../kernel/outbox/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { channelFollowedTo } from './store.ts';
import { escalationTexts } from './texts.ts';

/** How long a result waits for its own channel. It is longer than a card's wait, since no agent is held up. */
const UNDELIVERED_AFTER_MS = 30_000;

const senderOf = (gw: Gateway, run: Run) => findPerson(gw, sessionById(gw, run.session).channel, run.sender);

/** The run's answers that its channel has not confirmed. Cards are left out, since they escalate by themselves. */
const undeliveredAnswersOf = (gw: Gateway, run: Run) =>
  openOrdersInLane(gw, run.session).flatMap((row) => {
    const { order, card, run: runId } = unsealEntry(gw, row);
    return order.type === 'send' && !card && runId === run.id ? order : [];
  });

function copyResult(gw: Gateway, run: Run, onlyChannel?: string) {
  const session = sessionById(gw, run.session);
  const answers = undeliveredAnswersOf(gw, run);
  const chats = (senderOf(gw, run)?.accounts ?? [])
    .map(directChatOf)
    .filter((chat) => chat.channel !== session.channel && chat.channel === (onlyChannel ?? chat.channel));
  const reason = !onlyChannel && escalationTexts[gw.language].unreachable(titleOfChannel(gw, session.channel));
  for (const chat of chats) {
    if (!answers.length || !mayUse(gw, chat, run.workspace)) continue;
    const heading = paragraphs(labelOf(session), reason);
    for (const { kind, text, whole, folded, files } of answers)
      send(gw, chat, { kind, text: paragraphs(heading, text), whole, folded, files });
    audit(gw, 'result.followed', subjectOf(run), { to: actorOf(chat.channel, chat.chat.id), count: answers.length });
  }
}

export function watchResult(gw: Gateway, run: Run) {
  const sender = senderOf(gw, run);
  if (!sender || sender.accounts.length < 2) return;
  const followedChannel = channelFollowedTo(gw, run.id, sender);
  if (followedChannel) copyResult(gw, run, followedChannel);
  else setTimer(gw, 'escalation.result', run.id, Date.now() + UNDELIVERED_AFTER_MS);
}

export function followIfUndelivered(gw: Gateway, runId: string) {
  const run = findRun(gw, runId);
  if (run) copyResult(gw, run);
}
