import { list, matching } from '../store/list.ts';
import { upTo } from '../store/time.ts';
import { controls, listing, optionsOf, workspaceSelect } from '../view/listing.ts';
import { hrefToRun, type Page, type Panel } from '../view/page.ts';
import { badge, link, time } from '../view/parts.ts';

const STATES = ['queued', 'held', 'running', 'awaiting', 'done', 'failed', 'interrupted', 'cancelled', 'parked'];

/** A running run that waits for a person is `awaiting`, and a follow-up behind a paused task is `held`. */
export const RUN_STATE = `CASE WHEN runs.state = 'running' AND EXISTS (SELECT 1 FROM choices
  WHERE choices.run = runs.id AND request IS NOT NULL AND choices.closedAt IS NULL) THEN 'awaiting'
  WHEN runs.held AND runs.endedAt IS NULL THEN 'held' ELSE runs.state END`;

/** Named one by one: `task` is sealed, and stays unread. */
export const RUNS = {
  table: 'runs',
  keys: ['seq'],
  join: 'CROSS JOIN sessions ON sessions.id = runs.session',
  columns: `runs.id, runs.session, runs.workspace, runs.sender, runs.agent, origin, cost, currency,
    runs.createdAt, startedAt, endedAt, title, channel, ${RUN_STATE} AS state`,
  reach: 10_000,
};

export interface Run extends Record<'id' | 'session' | 'workspace' | 'sender' | 'origin', string> {
  title: string;
  channel: string;
  state: string;
  agent: string | null;
  cost: number | null;
  currency: string | null;
  createdAt: number;
  startedAt: number | null;
  endedAt: number | null;
}

export const tookOf = ({ format, now }: Page, { startedAt, endedAt }: Run) =>
  startedAt && format.span((endedAt ?? now) - startedAt);

export const runs: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const found = list<Run>(
    page,
    {
      ...RUNS,
      scope: [query.session && ['runs.session = ?', query.session], upTo(page, 'runs', query.until)],
      filters: [
        query.state && [`${RUN_STATE} = ?`, query.state],
        query.workspace && ['runs.workspace = ?', query.workspace],
        ...matching(query.q, 'title', 'runs.id', 'runs.workspace', 'runs.agent'),
      ],
    },
    query.before,
  );
  return {
    panel: 'runs',
    controls: controls(page, [['state', texts.any.state, optionsOf(STATES, texts.states)], workspaceSelect(page)]),
    body: listing(page, found, texts.empty.runs, [
      [columns.session, (run) => link(hrefToRun(page, run.id), run.title || run.id), 'main'],
      [columns.state, (run) => badge(page, run.state)],
      [columns.workspace, (run) => run.workspace],
      [columns.agent, (run) => run.agent],
      [columns.sent, (run) => time(page, run.createdAt)],
      [columns.took, (run) => tookOf(page, run), 'figure'],
      [columns.cost, (run) => format.money(run.cost, run.currency), 'figure'],
    ]),
  };
};
