// Finds rows by time with a binary search over their ids. Rows are added in time order, so this needs no index on time,
// which would slow every write.
import type { Condition } from './list.ts';
import type { Store } from './open.ts';

const COLUMNS = {
  audit: { id: 'id', time: 'at' },
  runs: { id: 'seq', time: 'createdAt' },
  cards: { id: 'seq', time: 'createdAt' },
};
type Table = keyof typeof COLUMNS;

/** Returns a function that maps a moment to an id. Every row with a lower id is older than that moment. */
export function idFinder({ database }: Store, table: Table) {
  const { id, time } = COLUMNS[table];
  const end = Number(database.prepare(`SELECT max(${id}) FROM ${table}`).pluck().get()) + 1;
  const timeFrom = database
    .prepare<[number], number>(`SELECT ${time} FROM ${table} WHERE ${id} >= ? ORDER BY ${id} LIMIT 1`)
    .pluck();
  return (moment: number) => {
    let [low, high] = [0, end];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((timeFrom.get(middle) ?? moment) < moment) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** The start of the local day that contains `moment`, moved forward by `days` days. */
export function midnight(moment: number, days = 0) {
  const date = new Date(moment);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** The SQL condition for rows up to the end of `day`, such as 2027-01-31. Undefined if `day` is not a date. */
export function upTo(store: Store, table: Table, day = ''): Condition | undefined {
  const noon = Date.parse(`${day}T12:00`);
  return noon ? [`${table}.${COLUMNS[table].id} < ?`, idFinder(store, table)(midnight(noon, 1))] : undefined;
}
