// Plain SQL as templates. Each statement is prepared once, and every value is a bound parameter.
import type { Database, Statement } from 'better-sqlite3';
import type * as z from 'zod/v4';
import type { Columns, NewRow, Row, Table } from './rows.ts';

type Value = string | number | boolean | Buffer | null | undefined;

const bind = (values: unknown[]) =>
  values.map((value) => (typeof value === 'boolean' ? Number(value) : (value ?? null)));

export function createSql(database: Database) {
  const prepared = new Map<string, Statement>();

  function prepare(sql: string) {
    const statement = prepared.get(sql) ?? database.prepare(sql);
    prepared.set(sql, statement);
    return statement;
  }

  function template<Result>(use: (statement: Statement, values: unknown[]) => Result, prefix = '') {
    return (strings: TemplateStringsArray, ...values: Value[]) =>
      use(prepare(prefix + strings.join('?')), bind(values));
  }

  const assignments = (columns: object, separator: string) =>
    Object.keys(columns)
      .map((column) => `${column} = ?`)
      .join(separator);

  return {
    /** Returns how many rows changed. */
    run: template((statement, values) => statement.run(values).changes),
    /** Whether the query finds a row. */
    exists: template((statement, values) => statement.get(values) !== undefined),
    /** The first column of the first row, or 0. */
    count: template((statement, values) => Number(statement.pluck().get(values) ?? 0)),
    /** The first column of every row. */
    texts: template((statement, values) => statement.pluck().all(values).map(String)),

    /** Rows of one table or view, whole or with the given columns. The template is what follows `SELECT … FROM table`. */
    from<Name extends Table, Column extends keyof Row<Name> = keyof Row<Name>>(table: Name, columns?: Column[]) {
      type Found = Pick<Row<Name>, Column>;
      const selected = (columns ?? ['*']).map((column) => `${table}.${String(column)}`);
      const prefix = `SELECT ${selected} FROM ${table} `;
      return {
        get: template((statement, values) => statement.get(values) as Found | undefined, prefix),
        all: template((statement, values) => statement.all(values) as Found[], prefix),
      };
    },

    /** Rows of any other shape, each parsed with the given Zod schema. */
    select: <Shape>(schema: z.ZodType<Shape>) => ({
      get: template((statement, values) => schema.optional().parse(statement.get(values))),
      all: template((statement, values) => schema.array().parse(statement.all(values))),
    }),

    /** Returns the row's id. `onConflict` says what happens if a row with the same key exists. */
    insert<Name extends Table>(table: Name, row: NewRow<Name>, onConflict: 'ABORT' | 'IGNORE' | 'REPLACE' = 'ABORT') {
      const columns = Object.keys(row);
      const sql = `INSERT OR ${onConflict} INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`;
      return Number(prepare(sql).run(bind(Object.values(row))).lastInsertRowid);
    },

    /** Returns how many rows changed. */
    update<Name extends Table>(table: Name, where: Columns<Name>, changes: Columns<Name>) {
      const sql = `UPDATE ${table} SET ${assignments(changes, ', ')} WHERE ${assignments(where, ' AND ')}`;
      return prepare(sql).run(bind([...Object.values(changes), ...Object.values(where)])).changes;
    },
  };
}
export type Sql = ReturnType<typeof createSql>;
