// Lists, follows and exports audit rows.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { AUDIT_KIND_SQL, isErrorOrRefusal } from '../../shared/schema/audit-kinds.ts';
import { type AuditRow, detailOf, lastAuditRow } from '../../shared/schema/chain.ts';
import { nameAndId } from '../../shared/schema/delivery-texts.ts';
import { createSql } from '../../shared/schema/sql.ts';

const FOLLOW_POLL_MS = 200;
/** Rows are read a page at a time, so that a slow pipe neither fills memory nor blocks SQLite's WAL checkpoint. */
const ROWS_PER_PAGE = 1000;

export interface AuditFilter {
  event?: string;
  actor?: string;
  person?: string;
  session?: string;
  run?: string;
  search?: string;
  since?: number;
  until?: number;
}

const SQL_BY_FILTER: Record<keyof AuditFilter, string> = {
  // Grant events are stored under older names, such as `trust`. The filter `grant` matches all of them.
  event: `iif(@event = 'grant', ${AUDIT_KIND_SQL} = 'grantChange', instr(event || '.', @event || '.') = 1)`,
  actor: "instr(':' || actor || ':', ':' || @actor || ':')",
  // A quote inside a JSON string is escaped, so no text in another field can pass for these.
  person: `instr(lower(detail), '"person":' || lower(json_quote(@person)))
    + instr(lower(detail), '"recipient":' || lower(json_quote(@person)))`,
  session: 'session = @session',
  run: 'run = @run',
  search: 'instr(lower(detail), lower(@search))',
  since: 'at >= @since',
  until: 'at < @until',
};

/** Formats a local time like `2027-01-31 14:00:00`, which happens to be the Swedish locale's format. */
export const formatLocalTime = (at: number) => new Date(at).toLocaleString('sv');
const formatIsoTime = (at: number) => new Date(at).toJSON();
export const escapeToOneLine = (text: string) => escapeControls(text).replaceAll('\n', '\\n');

/**
 * Quotes a CSV cell and prevents formula injection: `=1+1` becomes `'=1+1`. Text after a semicolon or tab is escaped
 * too, since some spreadsheets start a new cell there.
 */
const toCsvCell = (value: string | number | null) =>
  `"${escapeToOneLine(`${value ?? ''}`)
    .replace(/(^|[;\t])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'")
    .replaceAll('"', '""')}"`;

function formatRowAsText(row: AuditRow) {
  const { person, ...detail } = detailOf(row);
  const detailFields = Object.entries({ run: row.run ?? undefined, ...detail }).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const needsNoQuotes = typeof value === 'string' && /^[^\s"]+$/.test(value);
    const displayValue = needsNoQuotes ? value.replace(/^([\da-f]{8})[\da-f]{56}$/, '$1…') : JSON.stringify(value);
    return paint('dim', `${escapeToOneLine(name)}=`) + escapeToOneLine(displayValue);
  });
  const event = paint(isErrorOrRefusal(row.event) ? 'red' : 'cyan', escapeToOneLine(row.event).padEnd(16));
  return [
    paint('dim', `${row.id} ${formatLocalTime(row.at)}`),
    event,
    escapeToOneLine(nameAndId(person, row.actor)),
    ...detailFields,
  ].join(' ');
}

export const OUTPUT_FORMATS = {
  text: { header: '', line: (row: AuditRow) => `${formatRowAsText(row)}\n` },
  jsonl: {
    header: '',
    line: (row: AuditRow) => `${JSON.stringify({ ...row, at: formatIsoTime(row.at), detail: detailOf(row) })}\n`,
  },
  csv: {
    // Without the byte order mark, Excel reads UTF-8 as the system's code page.
    header: '\ufeffid,at,event,actor,session,run,detail,hash\r\n',
    line: ({ id, at, event, actor, session, run, detail, hash }: AuditRow) =>
      `${[id, formatIsoTime(at), event, actor, session, run, detail, hash].map(toCsvCell).join(',')}\r\n`,
  },
};

async function writeToStdout(text: string) {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

interface PrintOptions extends AuditFilter {
  format: keyof typeof OUTPUT_FORMATS;
  /** Print only the newest `lines` rows. All matching rows are printed if it is not set. */
  lines?: number;
  follow?: boolean;
}

/** Prints the matching rows, oldest first, and returns how many there were. */
export async function printRows(database: Database, { format, lines, follow, ...filter }: PrintOptions) {
  const conditions = Object.entries(SQL_BY_FILTER).filter(([name]) => name in filter);
  const whereSql = ['id <= @last', ...conditions.map(([, condition]) => condition)].join(' AND ');
  const fromAndWhereClauses = `FROM audit WHERE ${whereSql}`;
  const pageQuery = database.prepare<object, AuditRow>(
    `SELECT * ${fromAndWhereClauses} AND id > @after ORDER BY id LIMIT ${ROWS_PER_PAGE}`,
  );
  const lastSkippedIdQuery = database
    .prepare<object, number>(`SELECT id ${fromAndWhereClauses} ORDER BY id DESC LIMIT 1 OFFSET @lines`)
    .pluck();
  const db = createSql(database);
  let lastId = lastAuditRow(db)?.id ?? 0;
  let afterId =
    (lines === undefined ? undefined : lastSkippedIdQuery.get({ ...filter, last: lastId, lines })) ?? -Infinity;
  let printedCount = 0;
  await writeToStdout(OUTPUT_FORMATS[format].header);
  for (;;) {
    const rows = pageQuery.all({ ...filter, last: lastId, after: afterId });
    printedCount += rows.length;
    await writeToStdout(rows.map(OUTPUT_FORMATS[format].line).join(''));
    afterId = rows[ROWS_PER_PAGE - 1]?.id ?? lastId;
    if (afterId < lastId) continue;
    if (!follow) return printedCount;
    await sleep(FOLLOW_POLL_MS);
    lastId = lastAuditRow(db)?.id ?? 0;
  }
}
