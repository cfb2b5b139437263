// Agents report a running total for each session. The ledger gets what each report adds to the one before it.

import type { Cost } from '../../../../shared/schema/budget.ts';
import { agentSessionFor } from '../../core/conversations/agent.ts';
import { sessionById } from '../../core/conversations/store.ts';
import type { Run } from '../../core/runs/store.ts';
import { updateRun } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addSpending, saveSessionCost, sessionCostsOf } from './store.ts';

/** A larger total counts as this much, so that sums stay finite and can be shown. */
const MAX_TOTAL = 1e12;
/** The code of ISO 4217 for "no currency". */
const UNKNOWN_CURRENCY = 'XXX';

const currencyCodeOf = (text: string) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : UNKNOWN_CURRENCY);

/** Records the total that the run's agent reported. */
export function recordCost(gw: Gateway, run: Run, reportedTotal: Cost) {
  const { agent } = run;
  if (!agent || reportedTotal.amount < 0) return;
  const total = Math.min(reportedTotal.amount, MAX_TOTAL);
  const currency = currencyCodeOf(reportedTotal.currency);
  const session = sessionById(gw, run.session);
  const previous = sessionCostsOf(gw, session.id, agent).find((row) => row.currency === currency);
  // A report can arrive after the session has switched to another agent. It then belongs with the previous report.
  const agentSession = agentSessionFor(session, agent) ?? previous?.agentSession ?? null;
  saveSessionCost(gw, { session: session.id, agent, currency, agentSession, amount: total });

  // The agent counts from zero in a new session of its own. A total that went down also means that it has done so.
  const continuesPrevious = previous?.agentSession === agentSession && total >= previous.amount;
  const amount = continuesPrevious ? total - previous.amount : total;
  if (!amount) return;
  addSpending(gw, session, { amount, currency });
  // A run shows one cost, in the currency of its first report.
  if ((run.currency ?? currency) === currency) updateRun(gw, run.id, { cost: (run.cost ?? 0) + amount, currency });
}
