// Reads one page of a table, newest first, at a cost that does not grow with the table.
import type { Row, Table } from '../../../shared/schema/rows.ts';
import type { Store } from './open.ts';

const ROWS_PER_PAGE = 50;

/** A fragment of SQL, which never holds user input, and the values for its parameters. */
export type Condition = [sql: string, ...values: (string | number)[]];
/** A list of conditions. Falsy entries are ignored, so that a caller can write `query.run && [...]`. */
type Conditions = (Condition | false | undefined | '')[];

interface ListQuery<Name extends Table> {
  table: Name;
  /** The columns to sort by. They must be indexed integers, and together they must identify a row. */
  keys: string[];
  /** A JOIN clause, for filters on the columns of another table. */
  join?: string;
  /** Conditions that SQLite can look up in an index. `scanLimit` does not apply to them, since they are cheap. */
  indexed?: Conditions;
  /** Conditions that no index covers. SQLite tests them row by row, so each page scans at most `scanLimit` rows. */
  filters?: Conditions;
  scanLimit: number;
}

export interface ListPage<Item> {
  rows: Item[];
  /** The cursor of the next page, if there may be one. */
  next?: string;
  /** The number of rows searched. Set only if the search hit `scanLimit` before it reached the table's oldest row. */
  scannedRowCount?: number;
}

const withoutFalsy = (conditions: Conditions = []) => conditions.filter((condition) => Array.isArray(condition));
const joinWithAnd = (conditions: Condition[]) => conditions.map(([sql]) => `(${sql})`).join(' AND ') || 'true';
const valuesOf = (conditions: Condition[]) => conditions.flatMap(([, ...values]) => values);

/**
 * Reads one page of rows, newest first. `before` is the cursor of the previous page's last row: that row's sort keys
 * joined by dots, such as `1700000000000.42`.
 */
export function readListPage<Name extends Table>(
  { database }: Store,
  query: ListQuery<Name>,
  before = '',
): ListPage<Row<Name>> {
  const { table, join = '', scanLimit } = query;
  const keys = query.keys.map((key) => `${table}.${key}`);
  const cursorColumn = `${keys.join(" || '.' || ")} || '' AS cursor`;
  const orderByClause = `ORDER BY ${keys.map((key) => `${key} DESC`)}`;
  function cursorCondition(operator: string, cursor = ''): Condition[] {
    const cursorValues = cursor.split('.').map((part) => Number.parseInt(part, 10));
    const isValidCursor = cursorValues.length === keys.length && cursorValues.every(Number.isSafeInteger);
    return isValidCursor ? [[`(${keys}) ${operator} (${keys.map(() => '?')})`, ...cursorValues]] : [];
  }

  const indexedConditions = [...withoutFalsy(query.indexed), ...cursorCondition('<', before)];
  const filters = withoutFalsy(query.filters);
  const [lastScannedCursor, firstUnscannedCursor] = filters.length
    ? database
        .prepare<unknown[], string>(
          `SELECT ${cursorColumn} FROM ${table} WHERE ${joinWithAnd(indexedConditions)} ${orderByClause} LIMIT 2 OFFSET ?`,
        )
        .pluck()
        .all(...valuesOf(indexedConditions), scanLimit - 1)
    : [];
  const conditions = [...indexedConditions, ...cursorCondition('>=', lastScannedCursor), ...filters];
  const matchingRows = database
    .prepare<unknown[], Row<Name> & { cursor: string }>(
      `SELECT ${table}.*, ${cursorColumn} FROM ${table} ${join} WHERE ${joinWithAnd(conditions)} ${orderByClause} LIMIT ${ROWS_PER_PAGE + 1}`,
    )
    .all(...valuesOf(conditions));

  const rows = matchingRows.slice(0, ROWS_PER_PAGE);
  if (matchingRows.length > ROWS_PER_PAGE) return { rows, next: rows.at(-1)?.cursor };
  return firstUnscannedCursor ? { rows, next: lastScannedCursor, scannedRowCount: scanLimit } : { rows };
}
