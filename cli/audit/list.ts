// Lists, follows and exports audit rows.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { isTrouble } from '../../shared/schema/audit-kinds.ts';
import { type AuditRow, detailOf, lastAuditRow } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';

const FOLLOW_MS = 200;
/** Rows are read a page at a time, so that a slow pipe neither fills memory nor blocks SQLite's WAL checkpoint. */
const PAGE_ROWS = 1000;

export interface Filter {
  event?: string;
  actor?: string;
  session?: string;
  run?: string;
  search?: string;
  since?: number;
  until?: number;
}

const CONDITIONS: Record<keyof Filter, string> = {
  event: "instr(event || '.', @event || '.') = 1",
  actor: "instr(':' || actor || ':', ':' || @actor || ':')",
  session: 'session = @session',
  run: 'run = @run',
  search: 'instr(lower(detail), lower(@search))',
  since: 'at >= @since',
  until: 'at < @until',
};

/** The Swedish locale writes `2027-01-31 14:00:00`. */
export const localTime = (at: number) => new Date(at).toLocaleString('sv');
const isoTime = (at: number) => new Date(at).toJSON();
export const oneLine = (text: string) => escapeControls(text).replaceAll('\n', '\\n');

/** Spreadsheets evaluate a cell that starts like a formula, even in quotes. Some also start a cell at a semicolon or tab. */
const csvCell = (value: string | number | null) =>
  `"${oneLine(`${value ?? ''}`)
    .replace(/(^|[;\t])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'")
    .replaceAll('"', '""')}"`;

function asText(row: AuditRow) {
  const fields = Object.entries({ run: row.run ?? undefined, ...detailOf(row) }).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const plain = typeof value === 'string' && /^[^\s"]+$/.test(value);
    const shown = plain ? value.replace(/^([\da-f]{8})[\da-f]{56}$/, '$1…') : JSON.stringify(value);
    return paint('dim', `${oneLine(name)}=`) + oneLine(shown);
  });
  const event = paint(isTrouble(row.event) ? 'red' : 'cyan', oneLine(row.event).padEnd(16));
  return [paint('dim', `${row.id} ${localTime(row.at)}`), event, oneLine(row.actor), ...fields].join(' ');
}

export const FORMATS = {
  text: { header: '', line: (row: AuditRow) => `${asText(row)}\n` },
  jsonl: {
    header: '',
    line: (row: AuditRow) => `${JSON.stringify({ ...row, at: isoTime(row.at), detail: detailOf(row) })}\n`,
  },
  csv: {
    // Without the byte order mark, Excel reads UTF-8 as the system's code page.
    header: '\ufeffid,at,event,actor,session,run,detail,hash\r\n',
    line: ({ id, at, event, actor, session, run, detail, hash }: AuditRow) =>
      `${[id, isoTime(at), event, actor, session, run, detail, hash].map(csvCell).join(',')}\r\n`,
  },
};

async function write(text: string) {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

interface PrintOptions extends Filter {
  format: keyof typeof FORMATS;
  /** Print only this many of the newest rows. */
  lines?: number;
  follow?: boolean;
}

/** Prints the matching rows, oldest first, and returns how many there were. */
export async function printRows(database: Database, { format, lines, follow, ...filter }: PrintOptions) {
  const conditions = Object.entries(CONDITIONS).filter(([name]) => name in filter);
  const matching = `FROM audit WHERE ${['id <= @last', ...conditions.map(([, condition]) => condition)].join(' AND ')}`;
  const page = database.prepare<object, AuditRow>(
    `SELECT * ${matching} AND id > @after ORDER BY id LIMIT ${PAGE_ROWS}`,
  );
  const idBeforeLastLines = database
    .prepare<object, number>(`SELECT id ${matching} ORDER BY id DESC LIMIT 1 OFFSET @lines`)
    .pluck();
  const db = createSql(database);
  let last = lastAuditRow(db)?.id ?? 0;
  let after = (lines === undefined ? undefined : idBeforeLastLines.get({ ...filter, last, lines })) ?? -Infinity;
  let count = 0;
  await write(FORMATS[format].header);
  for (;;) {
    const rows = page.all({ ...filter, last, after });
    count += rows.length;
    await write(rows.map(FORMATS[format].line).join(''));
    after = rows[PAGE_ROWS - 1]?.id ?? last;
    if (after < last) continue;
    if (!follow) return count;
    await sleep(FOLLOW_MS);
    last = lastAuditRow(db)?.id ?? 0;
  }
}
