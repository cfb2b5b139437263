// Finds rows by time, with a binary search over their ids. This works because rows are added in time order. It avoids
// an index on time, which would slow every write.
import type { Condition } from './list.ts';
import type { Store } from './open.ts';

const COLUMNS_BY_TABLE = {
  audit: { id: 'id', time: 'at' },
  runs: { id: 'seq', time: 'createdAt' },
  cards: { id: 'seq', time: 'createdAt' },
};
type Table = keyof typeof COLUMNS_BY_TABLE;

/**
 * Returns a function that converts a timestamp to a row id, such that every row with a lower id is older than the
 * timestamp. Queries can then filter by id, which is indexed, instead of by time.
 */
export function createIdFinder({ database }: Store, table: Table) {
  const { id: idColumn, time: timeColumn } = COLUMNS_BY_TABLE[table];
  const nextUnusedId = Number(database.prepare(`SELECT max(${idColumn}) FROM ${table}`).pluck().get()) + 1;
  const timeAtIdStatement = database
    .prepare<[number], number>(`SELECT ${timeColumn} FROM ${table} WHERE ${idColumn} >= ? ORDER BY ${idColumn} LIMIT 1`)
    .pluck();
  return (timestamp: number) => {
    let [low, high] = [0, nextUnusedId];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((timeAtIdStatement.get(middle) ?? timestamp) < timestamp) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** The timestamp of 00:00 local time on the given day. A `dayOffset` of 1 gives the next day, and -1 the day before. */
export function startOfDay(timestamp: number, dayOffset = 0) {
  const date = new Date(timestamp);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + dayOffset).getTime();
}

/** The SQL condition for rows up to the end of `day`, such as 2027-01-31. Undefined if `day` is not a date. */
export function untilDayCondition(store: Store, table: Table, day = ''): Condition | undefined {
  const noonTimestamp = Date.parse(`${day}T12:00`);
  return noonTimestamp
    ? [`${table}.${COLUMNS_BY_TABLE[table].id} < ?`, createIdFinder(store, table)(startOfDay(noonTimestamp, 1))]
    : undefined;
}
