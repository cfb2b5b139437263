import { endedFilesOf, endedRefOf } from '../../../shared/forks.ts';
import { paragraphs } from '../../../shared/markdown/write.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { audit } from '../audit/audit.ts';
import { type ChoiceRow, toChoice, withdraw } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { type Content, notify, orderJob } from '../outbox/outbox.ts';
import { dropRun } from '../runs/end.ts';
import { startNext } from '../runs/queue.ts';
import { openRunsIn } from '../runs/runs.ts';
import { latestSessionIn, placeFor, sessionById } from '../sessions/sessions.ts';
import { closeThread, showState } from '../sessions/threads.ts';
import type { Fork } from './forks.ts';

/** Closes the fork's cards: all of them, or those of one kind. */
export function withdrawCards(gw: Gateway, { session }: Fork, note: string, kind?: string) {
  const open = gw.db.all<ChoiceRow>`SELECT * FROM choices INDEXED BY choices_open
    WHERE closedAt IS NULL AND session = ${session} AND kind = coalesce(${kind}, kind)`;
  for (const row of open) withdraw(gw, toChoice(gw, row), note);
}

/** Its conversation goes back to the main workspace, where no task that was meant for the fork may run. */
export function endFork(gw: Gateway, fork: Fork, farewell: string) {
  const texts = forkTexts[gw.language];
  const { key, workspace, session } = fork;
  const place = placeFor(gw, fork);
  const recoverable = fork.state !== 'opening' && texts.recoverable(endedFilesOf(gw.home, key), endedRefOf(key));
  notify(gw, place, paragraphs(farewell, recoverable));
  const waiting = openRunsIn(gw, key);
  for (const run of waiting) dropRun(gw, run);
  if (waiting.length && fork.state !== 'opening') notify(gw, place, texts.tasksDropped);
  withdrawCards(gw, fork, texts.ended);
  gw.db.run`UPDATE runs SET task = NULL WHERE session = ${session}`;
  gw.db.run`DELETE FROM forks WHERE key = ${key}`;
  gw.db.run`UPDATE chats SET workspace = ${workspace} WHERE workspace = ${key}`;
  // Where sessions share a conversation, it goes on with the one that it had before.
  const before = latestSessionIn(gw, place, workspace);
  if (before) gw.db.run`UPDATE sessions SET usedAt = min(usedAt, ${before.usedAt - 1}) WHERE workspace = ${key}`;
  gw.db
    .run`UPDATE sessions SET workspace = ${workspace}, agentSession = NULL, closedAt = ${Date.now()} WHERE workspace = ${key}`;
  orderJob(gw, { type: 'fork.remove', workspace: key }, { place });
  showState(gw, session);
  closeThread(gw, sessionById(gw, session));
  startNext(gw, workspace);
}

export function takeRemoval(gw: Gateway, result: Result, { order, place }: Content<'fork.remove'>) {
  const failed = result.type === 'failed';
  audit(gw, failed ? 'fork.failed' : 'fork.removed', { session: place?.session }, { fork: order.workspace });
  if (failed && place) notify(gw, place, forkTexts[gw.language].notRemoved(order.workspace, result.text));
}
