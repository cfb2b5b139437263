// Reads one page of a table, newest first, at a cost that does not grow with the table.
import type { Row, Table } from '../../../shared/schema/rows.ts';
import type { Store } from './open.ts';

const PAGE_ROWS = 50;
const MAX_SEARCH_WORDS = 6;

/** A fragment of SQL, which never holds user input, and the values for its parameters. */
export type Condition = [sql: string, ...values: (string | number)[]];
/** Falsy entries are ignored. */
type Conditions = (Condition | false | undefined | '')[];

interface ListQuery<Name extends Table> {
  table: Name;
  /** The sort order: integer columns that are indexed and unique together. */
  keys: string[];
  /** A JOIN clause, for filters on the columns of another table. */
  join?: string;
  /** Conditions that an index answers. They apply to the whole table. */
  indexed?: Conditions;
  /** Conditions that are tested row by row, on at most `scanLimit` rows for each page. */
  filters?: Conditions;
  scanLimit: number;
}

export interface ListPage<Item> {
  rows: Item[];
  /** The cursor of the next page, if there may be one. */
  next?: string;
  /** How many rows were scanned, if the scan stopped before the oldest row. */
  stoppedAfter?: number;
}

/** One condition for each typed word: the word must appear literally in one of the columns. */
export const searchConditions = (typed = '', ...columns: string[]) =>
  (typed.match(/\S{1,200}/g) ?? [])
    .slice(0, MAX_SEARCH_WORDS)
    .map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`)
    .map(
      (pattern): Condition => [
        columns.map((column) => `${column} LIKE ? ESCAPE '\\'`).join(' OR '),
        ...columns.map(() => pattern),
      ],
    );

const withoutFalsy = (conditions: Conditions = []) => conditions.filter((condition) => Array.isArray(condition));
const where = (conditions: Condition[]) => conditions.map(([sql]) => `(${sql})`).join(' AND ') || 'true';
const valuesOf = (conditions: Condition[]) => conditions.flatMap(([, ...values]) => values);

/** A cursor is a row's keys joined by dots. The page starts after the row whose cursor is `before`. */
export function list<Name extends Table>(
  { database }: Store,
  query: ListQuery<Name>,
  before = '',
): ListPage<Row<Name>> {
  const { table, join = '', scanLimit } = query;
  const keys = query.keys.map((key) => `${table}.${key}`);
  const cursorColumn = `${keys.join(" || '.' || ")} || '' AS cursor`;
  const order = `ORDER BY ${keys.map((key) => `${key} DESC`)}`;
  function compareKeys(operator: string, cursor = ''): Condition[] {
    const values = cursor.split('.').map((part) => Number.parseInt(part, 10));
    const isValid = values.length === keys.length && values.every(Number.isSafeInteger);
    return isValid ? [[`(${keys}) ${operator} (${keys.map(() => '?')})`, ...values]] : [];
  }

  const indexed = [...withoutFalsy(query.indexed), ...compareKeys('<', before)];
  const filters = withoutFalsy(query.filters);
  const [lastScanned, firstUnscanned] = filters.length
    ? database
        .prepare<unknown[], string>(
          `SELECT ${cursorColumn} FROM ${table} WHERE ${where(indexed)} ${order} LIMIT 2 OFFSET ?`,
        )
        .pluck()
        .all(...valuesOf(indexed), scanLimit - 1)
    : [];
  const conditions = [...indexed, ...compareKeys('>=', lastScanned), ...filters];
  const found = database
    .prepare<unknown[], Row<Name> & { cursor: string }>(
      `SELECT ${table}.*, ${cursorColumn} FROM ${table} ${join} WHERE ${where(conditions)} ${order} LIMIT ${PAGE_ROWS + 1}`,
    )
    .all(...valuesOf(conditions));

  const rows = found.slice(0, PAGE_ROWS);
  if (found.length > PAGE_ROWS) return { rows, next: rows.at(-1)?.cursor };
  return firstUnscanned ? { rows, next: lastScanned, stoppedAfter: scanLimit } : { rows };
}
