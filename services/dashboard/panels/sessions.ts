import { mainWorkspaceOf } from '../../../shared/base/forks.ts';
import { ownerOfSlug } from '../../../shared/schema/machines.ts';
import { readListPage } from '../store/list.ts';
import { describeOwner } from '../store/people.ts';
import { whereRunIs } from '../store/runs.ts';
import { searchConditions, senderField } from '../store/search.ts';
import { inWorkspaceCondition, workspaceField } from '../store/workspaces.ts';
import { drawListing, drawSearchForm, toSelectOptions, workspaceFilter } from '../view/listing.ts';
import type { Page } from '../view/page.ts';
import { hrefTo, type Panel } from '../view/page.ts';
import { drawBadge, drawTime, link } from '../view/parts.ts';

const machineOf = ({ db, config }: Page, workspace: string) =>
  ownerOfSlug(db, config, mainWorkspaceOf(workspace))?.machine ?? null;

export const sessionsPanel: Panel = (page) => {
  const { texts, query, format, db } = page;
  const { columns } = texts;
  const sessionsPage = readListPage(
    page,
    {
      table: 'sessions',
      keys: ['usedAt', 'rowid'],
      filters: [
        query.state && ['(closedAt IS NOT NULL) = ?', Number(query.state === 'closed')],
        query.workspace && inWorkspaceCondition('workspace', query.workspace),
        ...searchConditions(
          query.q,
          'title',
          'id',
          'workspace',
          workspaceField(page.config.workspaces, 'workspace'),
          senderField(page.people, 'sender'),
        ),
      ],
      scanLimit: 10_000,
    },
    query.before,
  );
  const stateOf = (id: string) => db.from('sessionStates').get`WHERE id = ${id}`?.state ?? 'idle';
  const countRuns = (id: string) => db.count`SELECT count(*) FROM runs WHERE session = ${id}`;
  const stateOptions = toSelectOptions(['active', 'closed'], texts.states);
  return {
    panel: 'sessions',
    controls: drawSearchForm(page, [['state', texts.any.state, stateOptions], workspaceFilter(page)], {
      hasDateFilter: false,
    }),
    body: drawListing(page, sessionsPage, texts.empty.sessions, [
      [columns.session, ({ id, title }) => link(hrefTo(page, 'runs', { session: id }), title || id), 'main'],
      [columns.state, (session) => drawBadge(page, stateOf(session.id))],
      [columns.workspace, ({ workspace }) => whereRunIs({ workspace, machine: machineOf(page, workspace) })],
      [columns.from, (session) => describeOwner(page.people, session.channel, session.sender)],
      [columns.lastUsed, (session) => drawTime(page, session.usedAt)],
      [texts.panels.runs, (session) => format.number(countRuns(session.id)), 'figure'],
    ]),
  };
};
