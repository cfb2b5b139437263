import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { findRun } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Gateway, Module } from '../../kernel/context.ts';

function showEvidence(gw: Gateway, evidence: RequestOf<'run.evidence'>) {
  const run = findRun(gw, evidence.run);
  if (!run?.endedAt || !run.startedAt) return;
  const cost = run.cost && run.currency ? { amount: run.cost, currency: run.currency } : undefined;
  notify(gw, placeFor(gw, run), runTexts[gw.language].evidence({ ...evidence, ms: run.endedAt - run.startedAt, cost }));
}

export const undo: Module = { requests: { 'run.evidence': showEvidence } };
