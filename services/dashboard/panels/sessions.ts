import { actorOf } from '../../../shared/schema/actor.ts';
import { list, searchConditions } from '../store/list.ts';
import { controls, listing, optionsOf, workspaceSelect } from '../view/listing.ts';
import { hrefTo, type Panel } from '../view/page.ts';
import { badge, link, time } from '../view/parts.ts';

export const sessions: Panel = (page) => {
  const { texts, query, format, db } = page;
  const { columns } = texts;
  const found = list(
    page,
    {
      table: 'sessions',
      keys: ['usedAt', 'rowid'],
      filters: [
        query.state && ['(closedAt IS NOT NULL) = ?', Number(query.state === 'closed')],
        query.workspace && ['workspace = ?', query.workspace],
        ...searchConditions(query.q, 'title', 'id', 'workspace', 'channel', 'sender'),
      ],
      scanLimit: 10_000,
    },
    query.before,
  );
  const stateOf = (id: string) => db.from('sessionStates').get`WHERE id = ${id}`?.state ?? 'idle';
  const countRuns = (id: string) => db.count`SELECT count(*) FROM runs WHERE session = ${id}`;
  const states = optionsOf(['active', 'closed'], texts.states);
  return {
    panel: 'sessions',
    controls: controls(page, [['state', texts.any.state, states], workspaceSelect(page)], { hasDateFilter: false }),
    body: listing(page, found, texts.empty.sessions, [
      [columns.session, ({ id, title }) => link(hrefTo(page, 'runs', { session: id }), title || id), 'main'],
      [columns.state, (session) => badge(page, stateOf(session.id))],
      [columns.workspace, (session) => session.workspace],
      [columns.from, (session) => actorOf(session.channel, session.sender)],
      [columns.lastUsed, (session) => time(page, session.usedAt)],
      [texts.panels.runs, (session) => format.number(countRuns(session.id)), 'figure'],
    ]),
  };
};
