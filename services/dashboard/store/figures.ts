// The numbers on the overview.
import { AUDIT_KIND } from '../../../shared/schema/audit-kinds.ts';
import type { Store } from './open.ts';
import { midnight, rowsByTime } from './time.ts';

export const CHART_DAYS = 14;
export const COUNTED_DAYS = 30;

export type Day = ReturnType<typeof daysUpTo>[number];

export function daysUpTo(store: Store, now: number) {
  const { db } = store;
  const starts = Array.from({ length: CHART_DAYS + 1 }, (_, index) => midnight(now, index + 1 - CHART_DAYS));
  const [runs, cards] = [starts.map(rowsByTime(store, 'runs')), starts.map(rowsByTime(store, 'choices'))];
  // Amounts in different currencies cannot be added up, so the chart keeps to the latest one.
  const currency = db.get<{ currency: string }>`SELECT currency FROM runs
    WHERE seq >= ${runs[0]} AND currency IS NOT NULL ORDER BY seq DESC LIMIT 1`?.currency;
  return starts.slice(0, -1).map((start, day) => ({
    start,
    currency,
    ...(db.get`SELECT count(*) AS runs, total(state IN ('failed', 'interrupted')) AS failed,
      total(cost) FILTER (WHERE currency = ${currency}) AS cost
      FROM runs WHERE seq >= ${runs[day]} AND seq < ${runs[day + 1]}` as Record<'runs' | 'failed' | 'cost', number>),
    ...(db.get`SELECT count(closedAt) AS cards, total(closedAt - createdAt) AS waited FROM choices
      WHERE rowid >= ${cards[day]} AND rowid < ${cards[day + 1]} AND request IS NOT NULL` as Record<
      'cards' | 'waited',
      number
    >),
  }));
}

/** What ran with no card, by how it came to. */
export function countUndecided(store: Store, now: number) {
  const since = rowsByTime(store, 'audit')(midnight(now, 1 - COUNTED_DAYS));
  const count = store.database
    .prepare<[string, number], number>(`SELECT count(*) FROM audit WHERE ${AUDIT_KIND} = ? AND id >= ?`)
    .pluck();
  const of = (kind: string) => count.get(kind, since) ?? 0;
  return { unasked: of('unasked'), bypass: of('bypass'), window: of('window'), grant: of('grant') };
}

/** Set-up ends in the gateway's first start, which is the log's first row. */
export const timeToFirstMessage = ({ db }: Store) =>
  db.get<{ ms: number }>`SELECT at - (SELECT at FROM audit ORDER BY id LIMIT 1) AS ms FROM audit
    WHERE event = 'message.received' ORDER BY id LIMIT 1`?.ms;
