// Computes the totals and counts that the overview page shows.
import * as z from 'zod/v4';
import { AUDIT_KIND_SQL } from '../../../shared/schema/audit-kinds.ts';
import type { Store } from './open.ts';
import { createIdFinder, startOfDay } from './time.ts';

export const CHART_DAYS = 14;
export const COUNT_PERIOD_DAYS = 30;

const RunTotals = z.object({ runs: z.number(), failed: z.number() });
const CardTotals = z.object({ cards: z.number(), waited: z.number() });

export type DayTotals = ReturnType<typeof dailyTotals>[number];

/** The totals of runs and cards for each of the last CHART_DAYS days, oldest first and including today. */
export function dailyTotals(store: Store, now: number) {
  const { db } = store;
  const dayStarts = Array.from({ length: CHART_DAYS + 1 }, (_, index) => startOfDay(now, index + 1 - CHART_DAYS));
  const firstRunIds = dayStarts.map(createIdFinder(store, 'runs'));
  const firstCardIds = dayStarts.map(createIdFinder(store, 'cards'));
  return dayStarts.slice(0, -1).map((start, day) => {
    const runTotals = db.select(RunTotals).get`SELECT count(*) AS runs, total(state = 'failed') AS failed
      FROM runs WHERE seq >= ${firstRunIds[day]} AND seq < ${firstRunIds[day + 1]}`;
    const cardTotals = db.select(CardTotals).get`SELECT count(closedAt) AS cards, total(closedAt - askedAt) AS waited
      FROM cards WHERE seq >= ${firstCardIds[day]} AND seq < ${firstCardIds[day + 1]}`;
    return { start, runs: 0, failed: 0, cards: 0, waited: 0, ...runTotals, ...cardTotals };
  });
}

/** Counts the actions of the last COUNT_PERIOD_DAYS days that no approval card was shown for, grouped by the reason. */
export function countActionsWithoutCard(store: Store, now: number) {
  const firstAuditId = createIdFinder(store, 'audit')(startOfDay(now, 1 - COUNT_PERIOD_DAYS));
  const statement = store.database
    .prepare(`SELECT count(*) FROM audit WHERE ${AUDIT_KIND_SQL} = ? AND id >= ?`)
    .pluck();
  const countAuditRowsOfKind = (kind: string) => Number(statement.get(kind, firstAuditId));
  return {
    unasked: countAuditRowsOfKind('unasked'),
    bypass: countAuditRowsOfKind('bypass'),
    sandbox: countAuditRowsOfKind('sandbox'),
    window: countAuditRowsOfKind('window'),
    grant: countAuditRowsOfKind('grant'),
  };
}

/** Milliseconds from the gateway's first start (the first audit row) to the first chat message that it received. */
export function timeToFirstMessage({ db }: Store) {
  const firstRow = db.from('audit', ['at']).get`ORDER BY id LIMIT 1`;
  const firstMessageRow = db.from('audit', ['at']).get`WHERE event = 'message.received' ORDER BY id LIMIT 1`;
  return firstRow && firstMessageRow && firstMessageRow.at - firstRow.at;
}
