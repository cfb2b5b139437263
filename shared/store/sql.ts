import type { Database, Statement } from 'better-sqlite3';

type Value = string | number | boolean | Buffer | null | undefined;

/** Queries as templates. Each is prepared once, and every value is bound, never spliced. */
export function createSql(database: Database) {
  const prepared = new WeakMap<TemplateStringsArray, Statement>();
  function statement(strings: TemplateStringsArray) {
    const found = prepared.get(strings) ?? database.prepare(strings.join('?'));
    prepared.set(strings, found);
    return found;
  }
  const bind = (values: Value[]) =>
    values.map((value) => (typeof value === 'boolean' ? Number(value) : (value ?? null)));

  return {
    /** Returns how many rows changed. */
    run: (strings: TemplateStringsArray, ...values: Value[]) => statement(strings).run(bind(values)).changes,
    get: <Row>(strings: TemplateStringsArray, ...values: Value[]) =>
      statement(strings).get(bind(values)) as Row | undefined,
    all: <Row>(strings: TemplateStringsArray, ...values: Value[]) => statement(strings).all(bind(values)) as Row[],
    /** The first column of the first row, or 0. */
    count: (strings: TemplateStringsArray, ...values: Value[]) =>
      Number(statement(strings).pluck().get(bind(values)) ?? 0),
  };
}
export type Sql = ReturnType<typeof createSql>;
