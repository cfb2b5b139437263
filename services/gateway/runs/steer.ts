// Words for a running turn. Where the agent cannot take them mid-turn, they go first in the queue.
import { actorOf } from '../../../shared/store/actor.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { audit, measure } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { type Content, notify, orderJob } from '../outbox/outbox.ts';
import { placeOf, sessionById } from '../sessions/sessions.ts';
import { enqueue } from './queue.ts';
import { findRun, type Run, subjectOf } from './runs.ts';

export function steer(gw: Gateway, run: Run, text: string) {
  const actor = actorOf(sessionById(gw, run.session).channel, run.sender);
  audit(gw, 'run.steered', { ...subjectOf(run), actor }, measure(text));
  // A restarted runner does not know the run and says so, which puts the words in the queue.
  orderJob(gw, { type: 'steer', run: run.id, text }, {});
}

export function takeSteerResult(gw: Gateway, result: Result, { order }: Content<'steer'>) {
  const run = findRun(gw, order.run);
  if (!run) return;
  const session = sessionById(gw, run.session);
  if (result.type === 'done') return notify(gw, placeOf(session), runTexts[gw.language].steered);
  enqueue(gw, session, { task: { prompt: order.text }, sender: run.sender, origin: 'typed', urgent: true });
}
