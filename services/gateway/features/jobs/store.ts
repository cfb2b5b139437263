// Reads and writes the `jobs` table, which has a row for each session with background jobs.
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export type SessionJobs = Omit<Row<'jobs'>, 'titles'> & { titles: string[] };

export const allJobs = (gw: Gateway): SessionJobs[] =>
  sqlOf(gw).from('jobs').all`ORDER BY since`.map((row) => ({ ...row, titles: JSON.parse(row.titles) }));

export const jobsOf = (gw: Gateway, session: string) => allJobs(gw).find((jobs) => jobs.session === session);

export function saveJobs(gw: Gateway, session: string, titles: string[]) {
  if (!titles.length) sqlOf(gw).run`DELETE FROM jobs WHERE session = ${session}`;
  else
    sqlOf(gw)
      .run`INSERT INTO jobs (session, titles, since) VALUES (${session}, ${JSON.stringify(titles)}, ${Date.now()})
      ON CONFLICT DO UPDATE SET titles = excluded.titles`;
}
