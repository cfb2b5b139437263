// Runs plain SQL written as tagged templates. Each statement is prepared once, and every interpolated value becomes a
// bound parameter.
import type { Database, Statement } from 'better-sqlite3';
import type * as z from 'zod/v4';
import type { Columns, NewRow, Row, Table } from './rows.ts';

type SqlValue = string | number | boolean | Buffer | null | undefined;

const toSqliteValues = (values: unknown[]) =>
  values.map((value) => (typeof value === 'boolean' ? Number(value) : (value ?? null)));

export function createSql(database: Database) {
  const statementCache = new Map<string, Statement>();

  function prepare(sql: string) {
    const statement = statementCache.get(sql) ?? database.prepare(sql);
    statementCache.set(sql, statement);
    return statement;
  }

  function createTemplateTag<Result>(execute: (statement: Statement, values: unknown[]) => Result, prefix = '') {
    return (strings: TemplateStringsArray, ...values: SqlValue[]) =>
      execute(prepare(prefix + strings.join('?')), toSqliteValues(values));
  }

  const joinAssignments = (columns: object, separator: string) =>
    Object.keys(columns)
      .map((column) => `${column} = ?`)
      .join(separator);

  return {
    /** Runs a statement that writes, and returns how many rows it changed. */
    run: createTemplateTag((statement, values) => statement.run(values).changes),
    /** Whether the query finds a row. */
    exists: createTemplateTag((statement, values) => statement.get(values) !== undefined),
    /** Runs the query and returns the first column of the first row as a number, or 0 if there is no row. */
    count: createTemplateTag((statement, values) => Number(statement.pluck().get(values) ?? 0)),
    /** Runs the query and returns the first column of every row, as strings. */
    texts: createTemplateTag((statement, values) => statement.pluck().all(values).map(String)),

    /**
     * Selects typed rows from one table or view, with all columns or only `columns`. The template supplies the rest of
     * the query, as in db.from('runs').get`WHERE id = ${id}`.
     */
    from<Name extends Table, Column extends keyof Row<Name> = keyof Row<Name>>(table: Name, columns?: Column[]) {
      type SelectedRow = Pick<Row<Name>, Column>;
      const qualifiedColumns = (columns ?? ['*']).map((column) => `${table}.${String(column)}`);
      const selectFromSql = `SELECT ${qualifiedColumns} FROM ${table} `;
      return {
        get: createTemplateTag((statement, values) => statement.get(values) as SelectedRow | undefined, selectFromSql),
        all: createTemplateTag((statement, values) => statement.all(values) as SelectedRow[], selectFromSql),
      };
    },

    /** Runs a full SELECT, such as a join or an aggregate, and validates each row with the given zod schema. */
    select: <Shape>(schema: z.ZodType<Shape>) => ({
      get: createTemplateTag((statement, values) => {
        const row = statement.get(values);
        return row === undefined ? undefined : schema.parse(row);
      }),
      all: createTemplateTag((statement, values) => statement.all(values).map((row) => schema.parse(row))),
    }),

    /** Inserts a row and returns its id. `onConflict` says what happens if a row with the same key exists. */
    insert<Name extends Table>(table: Name, row: NewRow<Name>, onConflict: 'ABORT' | 'IGNORE' | 'REPLACE' = 'ABORT') {
      const columns = Object.keys(row);
      const sql = `INSERT OR ${onConflict} INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`;
      return Number(prepare(sql).run(toSqliteValues(Object.values(row))).lastInsertRowid);
    },

    /** Applies `changes` to the rows that match `where`, and returns how many rows changed. */
    update<Name extends Table>(table: Name, where: Columns<Name>, changes: Columns<Name>) {
      const sql = `UPDATE ${table} SET ${joinAssignments(changes, ', ')} WHERE ${joinAssignments(where, ' AND ')}`;
      return prepare(sql).run(toSqliteValues([...Object.values(changes), ...Object.values(where)])).changes;
    },
  };
}
export type Sql = ReturnType<typeof createSql>;
