// Plain SQL as templates. Each statement is prepared once, and every value is bound, never spliced.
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

  function template<Result>(use: (statement: Statement, values: unknown[]) => Result, opening = '') {
    return (strings: TemplateStringsArray, ...values: Value[]) =>
      use(prepare(opening + strings.join('?')), bind(values));
  }

  const assignments = (columns: object, separator: string, sign: string) =>
    Object.keys(columns)
      .map((column) => `${column} ${sign} ?`)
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

    /** Whole rows of one table. The template is what follows `SELECT table.* FROM table`. */
    from<Name extends Table>(table: Name) {
      const opening = `SELECT ${table}.* FROM ${table} `;
      return {
        get: template((statement, values) => statement.get(values) as Row<Name> | undefined, opening),
        all: template((statement, values) => statement.all(values) as Row<Name>[], opening),
      };
    },

    /** Rows of any other shape, each checked against the schema. */
    select: <Shape>(schema: z.ZodType<Shape>) => ({
      get: template((statement, values) => schema.optional().parse(statement.get(values))),
      all: template((statement, values) => schema.array().parse(statement.all(values))),
    }),

    /** Returns the row's id. `onConflict` says what happens if its key is taken. */
    insert<Name extends Table>(table: Name, row: NewRow<Name>, onConflict: 'ABORT' | 'IGNORE' | 'REPLACE' = 'ABORT') {
      const columns = Object.keys(row);
      const sql = `INSERT OR ${onConflict} INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`;
      return Number(prepare(sql).run(bind(Object.values(row))).lastInsertRowid);
    },

    /** Returns how many rows changed. */
    update<Name extends Table>(table: Name, where: Columns<Name>, changes: Columns<Name>) {
      const sql = `UPDATE ${table} SET ${assignments(changes, ', ', '=')} WHERE ${assignments(where, ' AND ', '=')}`;
      return prepare(sql).run(bind([...Object.values(changes), ...Object.values(where)])).changes;
    },

    get: <Shape>(strings: TemplateStringsArray, ...values: Value[]) =>
      prepare(strings.join('?')).get(bind(values)) as Shape | undefined,
    all: <Shape>(strings: TemplateStringsArray, ...values: Value[]) =>
      prepare(strings.join('?')).all(bind(values)) as Shape[],
  };
}
export type Sql = ReturnType<typeof createSql>;
