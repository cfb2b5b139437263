// Agents report a running total of each session's cost. The ledger records the increase from one report to the next.

import type { Cost } from '../../../../shared/schema/budget.ts';
import { agentSessionFor } from '../../core/conversations/agent.ts';
import { sessionById } from '../../core/conversations/store.ts';
import type { Run } from '../../core/runs/store.ts';
import { updateRun } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addSpending, saveSessionCost, sessionCostsOf } from './store.ts';

/** A cost total that an agent reports is capped at this value, so that sums stay finite and can be shown. */
const MAX_REPORTED_COST = 1e12;
/** The ISO 4217 currency code that means "no currency". */
const UNKNOWN_CURRENCY = 'XXX';

const currencyCodeOf = (text: string) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : UNKNOWN_CURRENCY);

/** Records the total that the run's agent reported. */
export function recordCost(gw: Gateway, run: Run, reportedTotal: Cost) {
  const { agent } = run;
  if (!agent || reportedTotal.amount < 0) return;
  const total = Math.min(reportedTotal.amount, MAX_REPORTED_COST);
  const currency = currencyCodeOf(reportedTotal.currency);
  const session = sessionById(gw, run.session);
  const previousReport = sessionCostsOf(gw, session.id, agent).find((row) => row.currency === currency);
  // A late cost report can arrive after the session has switched agents. Use the previous report's agent session then.
  const agentSession = agentSessionFor(session, agent) ?? previousReport?.agentSession ?? null;
  saveSessionCost(gw, { session: session.id, agent, currency, agentSession, amount: total });

  // An agent's running total restarts at zero with each new agent session. A lower total also means a restart.
  const isSameRunningTotal = previousReport?.agentSession === agentSession && total >= previousReport.amount;
  const amount = isSameRunningTotal ? total - previousReport.amount : total;
  if (!amount) return;
  addSpending(gw, session, { amount, currency });
  // A run stores its cost in one currency, that of its first report. Amounts in other currencies are not added to it.
  if ((run.currency ?? currency) === currency) updateRun(gw, run.id, { cost: (run.cost ?? 0) + amount, currency });
}
