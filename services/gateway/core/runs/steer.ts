// Sends more text to a running turn. If the agent cannot take it mid-turn, it is queued as an urgent task.

import { actorOf } from '../../../../shared/base/actor.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { audit, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { notify } from '../conversations/messages.ts';
import { placeFor, placeOf } from '../conversations/sessions.ts';
import { sessionById } from '../conversations/store.ts';
import { hasSenderKeptRights } from './control.ts';
import { subjectOf } from './lookup.ts';
import { enqueue } from './queue.ts';
import { isRunnerAcceptingRuns } from './runner.ts';
import type { Run } from './store.ts';
import { findRun } from './store.ts';
import { runTexts } from './texts.ts';

function queueInstead(gw: Gateway, run: Run, text: string, author: unknown): undefined {
  const session = sessionById(gw, run.session);
  // Someone else's words must not run under the sender's grants.
  const origin = author ? 'forward' : 'typed';
  if (hasSenderKeptRights(gw, run))
    enqueue(gw, session, { task: { prompt: text }, sender: run.sender, origin, urgent: true });
  else if (!author) notify(gw, placeOf(session), runTexts[gw.language].steered);
}

/** `author` is given only if the text is not the sender's own. It names its writer as the audit log does. */
export function steer(gw: Gateway, run: Run, text: string, author?: string): undefined {
  const actor = author ?? actorOf(sessionById(gw, run.session).channel, run.sender);
  audit(gw, 'run.steered', { ...subjectOf(run), actor }, lengthAndHash(text));
  if (run.machine && !isRunnerAcceptingRuns(gw, run.machine)) return queueInstead(gw, run, text, author);
  // If the runner has restarted, it reports this order as failed. The text is then queued as a new task.
  orderAnyRunner(gw, { type: 'steer', run: run.id, text }, { memo: author, machine: run.machine });
}

export function onSteerResult(gw: Gateway, result: ResultOf<'steer'>, { order, memo: author }: OutboxEntry<'steer'>) {
  const run = findRun(gw, order.run);
  if (!run) return;
  if (result.type === 'done') notify(gw, placeFor(gw, run), runTexts[gw.language].steered);
  else queueInstead(gw, run, order.text, author);
}
