// `npx vitest run tables.test.ts -u` writes the row types anew from the migrations and the views.
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { migrate } from '../../../shared/schema/migrate.ts';
import { createViews, VIEWS } from '../../../shared/schema/views.ts';

const TYPES = { TEXT: 'string', INTEGER: 'number', REAL: 'number', BLOB: 'Buffer' };

const database = new Database(':memory:');
migrate(database);
createViews(database);

/** A view's column has the type of the table's column that it shows. A computed one is text that is never NULL. */
function columnsOfView(view) {
  return database
    .prepare(`SELECT * FROM ${view}`)
    .columns()
    .map(({ name, table, column, type }) => {
      const source = table && database.pragma(`table_info(${table})`).find((each) => each.name === column);
      return { notnull: 1, dflt_value: null, type, ...source, name };
    });
}

function describe({ name, type, wr: withoutRowid }) {
  const columns = type === 'view' ? columnsOfView(name) : database.pragma(`table_info(${name})`);
  const isRowid = (column) => column.pk && column.type === 'INTEGER' && !withoutRowid;
  const isNullable = (column) => !column.notnull && !column.pk;
  const fields = columns.map(
    (column) => `    ${column.name}: ${TYPES[column.type] ?? 'string'}${isNullable(column) ? ' | null' : ''};\n`,
  );
  const required = columns.filter((column) => !isNullable(column) && column.dflt_value === null && !isRowid(column));
  return {
    row: `  ${name}: {\n${fields.join('')}  };\n`,
    required: `  ${name}: ${required.map((column) => `'${column.name}'`).join(' | ')};\n`,
  };
}

it('has row types that match the schema', async () => {
  const tables = database
    .pragma('table_list')
    .filter(({ name, strict }) => strict || name in VIEWS)
    .toSorted((a, b) => a.name.localeCompare(b.name))
    .map(describe);
  const source = `// Generated from migrations.ts and views.ts by tables.test.ts. Do not edit.

export interface Tables {
${tables.map(({ row }) => row).join('')}}

/** The columns that a new row must be given. */
export interface RequiredColumns {
${tables.map(({ required }) => required).join('')}}
`;
  await expect(source).toMatchFileSnapshot('../../../shared/schema/tables.ts');
});
