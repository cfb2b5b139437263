// Cleans up after a fork that was merged or discarded, or whose worktree could not be created.

import { endedForkFilesFolder, endedForkGitRef } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { withdrawQuietly } from '../../core/choices/close.ts';
import { openChoices } from '../../core/choices/store.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { closeForkSessions, latestSessionIn } from '../../core/conversations/store.ts';
import { closeThread, showSessionState } from '../../core/conversations/threads.ts';
import { dropRun } from '../../core/runs/end.ts';
import { startNext } from '../../core/runs/queue.ts';
import { forgetTasksOf, openRunsIn } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import type { Fork } from './store.ts';
import { deleteFork } from './store.ts';
import { forkTexts } from './texts.ts';

/**
 * Ends a fork and returns its chat to the main workspace. The fork's waiting tasks are dropped, so that they do not run
 * in the main workspace.
 */
export function endFork(gw: Gateway, fork: Fork, closingText: string) {
  const texts = forkTexts[gw.language];
  const { key, workspace, session } = fork;
  const place = placeFor(gw, fork);
  const wasWorktreeMade = fork.state !== 'opening';
  notify(
    gw,
    place,
    paragraphs(
      closingText,
      wasWorktreeMade && texts.recoverable(endedForkFilesFolder(gw.home, key), endedForkGitRef(key)),
    ),
  );
  const waitingRuns = openRunsIn(gw, key);
  for (const run of waitingRuns) dropRun(gw, run);
  if (waitingRuns.length && wasWorktreeMade) notify(gw, place, texts.tasksDropped);
  for (const choice of openChoices(gw, { session })) withdrawQuietly(gw, choice, texts.ended);
  forgetTasksOf(gw, session);
  deleteFork(gw, key);
  // In a chat without threads, the next message must continue the session that was in use before the fork.
  const previousSession = latestSessionIn(gw, place, workspace);
  closeForkSessions(gw, key, previousSession && previousSession.usedAt - 1);
  orderAnyRunner(gw, { type: 'fork.remove', workspace: key }, { place });
  showSessionState(gw, session);
  closeThread(gw, session);
  startNext(gw, workspace);
}

export function onWorktreeRemoved(
  gw: Gateway,
  result: ResultOf<'fork.remove'>,
  { order, place }: OutboxEntry<'fork.remove'>,
) {
  const hasFailed = result.type === 'failed';
  audit(gw, hasFailed ? 'fork.failed' : 'fork.removed', { session: place?.session }, { fork: order.workspace });
  if (hasFailed && place) notify(gw, place, forkTexts[gw.language].notRemoved(order.workspace, result.text));
}
