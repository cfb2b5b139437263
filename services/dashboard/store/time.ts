// Rows are added in order of time, so halving finds a moment without an index that every write would pay for.
import type { Condition } from './list.ts';
import type { Store } from './open.ts';

const TIME_COLUMNS = { audit: 'at', runs: 'createdAt', choices: 'createdAt' };
type Table = keyof typeof TIME_COLUMNS;

/** Returns how to find the rowid below which every row is older than a moment. */
export function rowsByTime({ database }: Store, table: Table) {
  const end = Number(database.prepare(`SELECT max(rowid) FROM ${table}`).pluck().get()) + 1;
  const timeFrom = database
    .prepare<[number], number>(`SELECT ${TIME_COLUMNS[table]} FROM ${table} WHERE rowid >= ? ORDER BY rowid LIMIT 1`)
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

/** The local midnight that begins the day `days` after that of `moment`. */
export function midnight(moment: number, days = 0) {
  const date = new Date(moment);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** Up to the end of a day that is given as 2027-01-31. */
export function upTo(store: Store, table: Table, day = ''): Condition | undefined {
  const noon = Date.parse(`${day}T12:00`);
  return noon ? [`${table}.rowid < ?`, rowsByTime(store, table)(midnight(noon, 1))] : undefined;
}
