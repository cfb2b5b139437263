// Sends the evidence line, such as "2 files changed, +10 −3", after a turn. Its numbers come from the turn's
// checkpoints, not from what the agent says.

import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { announceTurnsChanged } from '../../core/runs/changed-turns.ts';
import { findRun, type Run } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import { capabilitiesOf } from '../../kernel/peers/store.ts';
import { sendWithShortcuts } from './shortcuts.ts';
import { insertChangedTurn, isChangedTurn } from './store.ts';
import { undoTexts } from './texts.ts';

export function showEvidence(gw: Gateway, evidence: RequestOf<'run.evidence'>) {
  const run = findRun(gw, evidence.run);
  // A runner that has restarted may report a turn a second time.
  if (!run?.endedAt || !run.startedAt || isChangedTurn(gw, run.id)) return;
  const { id, workspace, sender } = run;
  const place = placeFor(gw, run);
  const cost = run.cost && run.currency ? { amount: run.cost, currency: run.currency } : undefined;
  const text = undoTexts[gw.language].evidence({ ...evidence, ms: run.endedAt - run.startedAt, cost });
  const { checkpoints } = evidence;
  // Record the turn even if it has no checkpoint. Otherwise /undo would silently undo the turn before it.
  if (checkpoints !== 'same') {
    insertChangedTurn(gw, workspace, evidence);
    announceTurnsChanged(gw);
  }
  if (checkpoints === 'same' || checkpoints === 'missing') notify(gw, place, text);
  else sendWithShortcuts(gw, { place, principal: sender, text, payload: { workspace, kind: 'turn', id } });
}

/**
 * A piped terminal chat ends once its backlog is empty, and the evidence line comes after the answer. This order counts
 * as backlog until the runner has reported the turn.
 */
export function keepChatOpenForEvidence(gw: Gateway, run: Run) {
  const place = placeFor(gw, run);
  if (capabilitiesOf(gw, place.channel).forgets)
    orderAnyRunner(gw, { type: 'evidence.flush', workspace: run.workspace }, { place });
}
