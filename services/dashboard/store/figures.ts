// The numbers on the overview.
import * as z from 'zod/v4';
import { AUDIT_KIND } from '../../../shared/schema/audit-kinds.ts';
import type { Store } from './open.ts';
import { idFinder, midnight } from './time.ts';

export const CHART_DAYS = 14;
export const COUNTED_DAYS = 30;

const RunTotals = z.object({ runs: z.number(), failed: z.number(), cost: z.number() });
const CardTotals = z.object({ cards: z.number(), waited: z.number() });

export type Day = ReturnType<typeof dailyTotals>[number];

/** One entry for each day of the charts, ending with the day of `now`. */
export function dailyTotals(store: Store, now: number) {
  const { db } = store;
  const starts = Array.from({ length: CHART_DAYS + 1 }, (_, index) => midnight(now, index + 1 - CHART_DAYS));
  const firstRuns = starts.map(idFinder(store, 'runs'));
  const firstCards = starts.map(idFinder(store, 'cards'));
  // Amounts in different currencies cannot be added up, so only the latest currency counts.
  const [currency] = db.texts`SELECT currency FROM runs
    WHERE seq >= ${firstRuns[0]} AND currency IS NOT NULL ORDER BY seq DESC LIMIT 1`;
  return starts.slice(0, -1).map((start, day) => {
    const runTotals = db.select(RunTotals)
      .get`SELECT count(*) AS runs, total(state IN ('failed', 'interrupted')) AS failed,
      total(cost) FILTER (WHERE currency = ${currency}) AS cost
      FROM runs WHERE seq >= ${firstRuns[day]} AND seq < ${firstRuns[day + 1]}`;
    const cardTotals = db.select(CardTotals).get`SELECT count(closedAt) AS cards, total(closedAt - createdAt) AS waited
      FROM cards WHERE seq >= ${firstCards[day]} AND seq < ${firstCards[day + 1]}`;
    return { start, currency, runs: 0, failed: 0, cost: 0, cards: 0, waited: 0, ...runTotals, ...cardTotals };
  });
}

/** Counts what ran without a card in the last COUNTED_DAYS days, by audit kind. */
export function countWithoutCard(store: Store, now: number) {
  const since = idFinder(store, 'audit')(midnight(now, 1 - COUNTED_DAYS));
  const statement = store.database.prepare(`SELECT count(*) FROM audit WHERE ${AUDIT_KIND} = ? AND id >= ?`).pluck();
  const count = (kind: string) => Number(statement.get(kind, since));
  return { unasked: count('unasked'), bypass: count('bypass'), window: count('window'), grant: count('grant') };
}

/** The time from the gateway's first start, which is the log's first row, to the first message received. */
export function timeToFirstMessage({ db }: Store) {
  const start = db.from('audit', ['at']).get`ORDER BY id LIMIT 1`;
  const message = db.from('audit', ['at']).get`WHERE event = 'message.received' ORDER BY id LIMIT 1`;
  return start && message && message.at - start.at;
}
