// Sends more text to a running turn. If the agent cannot take it mid-turn, it is queued as an urgent task.

import { actorOf } from '../../../../shared/base/actor.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { notify } from '../conversations/messages.ts';
import { placeFor } from '../conversations/sessions.ts';
import { sessionById } from '../conversations/store.ts';
import { hasSenderKeptRights } from './control.ts';
import { subjectOf } from './lookup.ts';
import { enqueue } from './queue.ts';
import type { Run } from './store.ts';
import { findRun, newestRunOf } from './store.ts';
import { runTexts } from './texts.ts';

/** Queues a steer's text as an urgent task, and returns the new run's id. Undefined if its sender may no longer. */
export function queueInstead(gw: Gateway, run: Run, text: string, author: unknown) {
  if (!hasSenderKeptRights(gw, run)) return undefined;
  // Someone else's words must not run under the sender's grants.
  const origin = author ? 'forward' : 'typed';
  enqueue(gw, sessionById(gw, run.session), { task: { prompt: text }, sender: run.sender, origin, urgent: true });
  return newestRunOf(gw, run.session)?.id;
}

/** `author` is given only if the text is not the sender's own. It names its writer as the audit log does. */
export function steer(gw: Gateway, run: Run, text: string, author?: string): undefined {
  const actor = author ?? actorOf(sessionById(gw, run.session).channel, run.sender);
  audit(gw, 'run.steered', { ...subjectOf(run), actor }, lengthAndHash(text));
  // If the runner has restarted, it reports this order as failed. The text is then queued as a new task.
  orderAnyRunner(
    gw,
    { type: 'steer', run: run.id, text },
    { memo: author, machine: run.machine, place: placeFor(gw, run) },
  );
}

export function onSteerResult(gw: Gateway, result: ResultOf<'steer'>, { order, memo: author }: OutboxEntry<'steer'>) {
  const run = findRun(gw, order.run);
  if (!run) return;
  if (result.type === 'done' || (!queueInstead(gw, run, order.text, author) && !author))
    notify(gw, placeFor(gw, run), runTexts[gw.language].steered);
}
