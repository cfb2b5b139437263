import { readListPage } from '../store/list.ts';
import { describeSender } from '../store/people.ts';
import { type DescribedRun, describeRun, whereRunIs } from '../store/runs.ts';
import { searchConditions, senderField } from '../store/search.ts';
import { untilDayCondition } from '../store/time.ts';
import { inWorkspaceCondition, workspaceField } from '../store/workspaces.ts';
import { drawListing, drawSearchForm, toSelectOptions, workspaceFilter } from '../view/listing.ts';
import { hrefToRun, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawTime, link } from '../view/parts.ts';

const FILTERABLE_STATES = [
  'queued',
  'held',
  'running',
  'awaiting',
  'done',
  'failed',
  'interrupted',
  'cancelled',
  'parked',
];

export const durationOf = ({ format, now }: Page, { startedAt, endedAt }: DescribedRun) =>
  startedAt && format.duration((endedAt ?? now) - startedAt);

/** A run has no title of its own if its agent began it, or if an earlier release stored it. */
export function titleOf({ db, texts }: Page, { id, seq, session, title, sessionTitle }: DescribedRun) {
  if (title || !sessionTitle) return title || id;
  const isLater = db.exists`SELECT 1 FROM runs WHERE session = ${session} AND seq < ${seq}`;
  return isLater ? texts.laterTaskIn(sessionTitle) : sessionTitle;
}

export const runsPanel: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const runsPage = readListPage(
    page,
    {
      table: 'runs',
      keys: ['seq'],
      join: 'CROSS JOIN sessions ON sessions.id = runs.session',
      scanLimit: 10_000,
      indexed: [query.session && ['runs.session = ?', query.session], untilDayCondition(page, 'runs', query.until)],
      filters: [
        query.state && ['(SELECT state FROM runStates WHERE seq = runs.seq) = ?', query.state],
        query.workspace && inWorkspaceCondition('runs.workspace', query.workspace),
        ...searchConditions(
          query.q,
          `coalesce(nullif(runs.title, ''), sessions.title)`,
          senderField(page.people, 'runs.sender'),
          workspaceField(page.config.workspaces, 'runs.workspace'),
          'runs.id',
          'runs.workspace',
          'runs.agent',
        ),
      ],
    },
    query.before,
  );
  const rows = runsPage.rows.map((run) => describeRun(page, run));
  return {
    panel: 'runs',
    controls: drawSearchForm(page, [
      ['state', texts.any.state, toSelectOptions(FILTERABLE_STATES, texts.states)],
      workspaceFilter(page),
    ]),
    body: drawListing(page, { ...runsPage, rows }, texts.empty.runs, [
      [columns.task, (run) => link(hrefToRun(page, run.id), titleOf(page, run)), 'main'],
      [columns.state, (run) => drawBadge(page, run.state)],
      [columns.workspace, whereRunIs],
      [columns.agent, (run) => run.agent],
      [columns.from, (run) => describeSender(page, run)],
      [columns.sent, (run) => drawTime(page, run.createdAt)],
      [columns.took, (run) => durationOf(page, run), 'figure'],
      [columns.cost, (run) => format.money(run.cost, run.currency), 'figure'],
    ]),
  };
};
