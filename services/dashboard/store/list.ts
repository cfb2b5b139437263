// One page of a table, newest first, at a cost that does not grow with the table.
import type { Store } from './open.ts';

const PAGE_ROWS = 50;
const MOST_WORDS = 6;

/** SQL from this program, and the values that it binds. */
export type Condition = [sql: string, ...values: (string | number)[]];
type Conditions = (Condition | false | undefined | '')[];

export interface Listing {
  table: string;
  /** Integer columns that an index orders by, and that are unique together. */
  keys: string[];
  columns: string;
  join?: string;
  /** Conditions that an index answers, so they reach the whole table. */
  scope?: Conditions;
  /** Conditions that are tried row by row, on at most `reach` rows for each page. */
  filters?: Conditions;
  reach: number;
}

export interface Listed<Row> {
  rows: Row[];
  /** The `before` of the next page, if there may be one. */
  next?: string;
  /** How many rows were looked at, if the search stopped short of the oldest. */
  stoppedAfter?: number;
}

/** Every word must be somewhere in the columns, as it was typed. */
export const matching = (typed = '', ...columns: string[]) =>
  (typed.match(/\S{1,200}/g) ?? [])
    .slice(0, MOST_WORDS)
    .map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`)
    .map(
      (pattern): Condition => [
        columns.map((column) => `${column} LIKE ? ESCAPE '\\'`).join(' OR '),
        ...columns.map(() => pattern),
      ],
    );

const given = (conditions: Conditions = []) => conditions.filter((condition) => Array.isArray(condition));
const where = (conditions: Condition[]) => conditions.map(([sql]) => `(${sql})`).join(' AND ') || 'true';
const valuesOf = (conditions: Condition[]) => conditions.flatMap(([, ...values]) => values);

export function list<Row>({ database }: Store, listing: Listing, before = ''): Listed<Row> {
  const { table, columns, join = '', reach } = listing;
  const keys = listing.keys.map((key) => `${table}.${key}`);
  const cursor = `${keys.join(" || '.' || ")} || '' AS cursor`;
  const order = `ORDER BY ${keys.map((key) => `${key} DESC`)}`;
  function compared(sign: string, place = ''): Condition[] {
    const values = place.split('.').map((part) => Number.parseInt(part, 10));
    const usable = values.length === keys.length && values.every(Number.isSafeInteger);
    return usable ? [[`(${keys}) ${sign} (${keys.map(() => '?')})`, ...values]] : [];
  }

  const scope = [...given(listing.scope), ...compared('<', before)];
  const filters = given(listing.filters);
  const [floor, beyond] = filters.length
    ? database
        .prepare<unknown[], string>(`SELECT ${cursor} FROM ${table} WHERE ${where(scope)} ${order} LIMIT 2 OFFSET ?`)
        .pluck()
        .all(...valuesOf(scope), reach - 1)
    : [];
  const all = [...scope, ...compared('>=', floor), ...filters];
  const found = database
    .prepare<unknown[], Row & { cursor: string }>(
      `SELECT ${columns}, ${cursor} FROM ${table} ${join} WHERE ${where(all)} ${order} LIMIT ${PAGE_ROWS + 1}`,
    )
    .all(...valuesOf(all));

  const rows = found.slice(0, PAGE_ROWS);
  if (found.length > PAGE_ROWS) return { rows, next: rows.at(-1)?.cursor };
  return beyond ? { rows, next: floor, stoppedAfter: reach } : { rows };
}
