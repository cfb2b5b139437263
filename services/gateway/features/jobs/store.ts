// Reads and writes the `jobs` table, which has a row for each session with background jobs.
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export type SessionJobs = Omit<Row<'jobs'>, 'titles'> & { titles: string[] };

const parseJobs = (row: Row<'jobs'>): SessionJobs => ({ ...row, titles: JSON.parse(row.titles) });

export const allJobs = (gw: Gateway) => sqlOf(gw).from('jobs').all`ORDER BY since`.map(parseJobs);

export function jobsOf(gw: Gateway, session: string) {
  const row = sqlOf(gw).from('jobs').get`WHERE session = ${session}`;
  return row && parseJobs(row);
}

export function saveJobs(gw: Gateway, session: string, titles: string[]) {
  if (!titles.length) sqlOf(gw).run`DELETE FROM jobs WHERE session = ${session}`;
  else
    sqlOf(gw)
      .run`INSERT INTO jobs (session, titles, since) VALUES (${session}, ${JSON.stringify(titles)}, ${Date.now()})
      ON CONFLICT DO UPDATE SET titles = excluded.titles`;
}
