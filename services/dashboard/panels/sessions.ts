import { actorOf } from '../../../shared/schema/actor.ts';
import { list, matching } from '../store/list.ts';
import { controls, listing, optionsOf, workspaceSelect } from '../view/listing.ts';
import { hrefTo, type Panel } from '../view/page.ts';
import { badge, link, time } from '../view/parts.ts';
import { RUN_STATE } from './runs.ts';

interface Session extends Record<'id' | 'title' | 'workspace' | 'channel' | 'sender' | 'state', string> {
  usedAt: number;
  runs: number;
}

/** That of the run under way, or else of the latest that is not held behind a paused one. */
const STATE = `iif(closedAt, 'closed', coalesce(
  (SELECT ${RUN_STATE} FROM runs INDEXED BY runs_open WHERE endedAt IS NULL AND session = sessions.id AND runs.state = 'running'),
  (SELECT runs.state FROM runs WHERE session = sessions.id AND NOT (held AND endedAt IS NULL) ORDER BY seq DESC LIMIT 1), 'idle'))`;

export const sessions: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const found = list<Session>(
    page,
    {
      table: 'sessions',
      keys: ['usedAt', 'rowid'],
      columns: `id, title, workspace, channel, sender, usedAt, ${STATE} AS state,
        (SELECT count(*) FROM runs WHERE session = sessions.id) AS runs`,
      filters: [
        query.state && ['(closedAt IS NOT NULL) = ?', Number(query.state === 'closed')],
        query.workspace && ['workspace = ?', query.workspace],
        ...matching(query.q, 'title', 'id', 'workspace', 'channel', 'sender'),
      ],
      reach: 10_000,
    },
    query.before,
  );
  const states = optionsOf(['active', 'closed'], texts.states);
  return {
    panel: 'sessions',
    controls: controls(page, [['state', texts.any.state, states], workspaceSelect(page)], { dated: false }),
    body: listing(page, found, texts.empty.sessions, [
      [columns.session, ({ id, title }) => link(hrefTo(page, 'runs', { session: id }), title || id), 'main'],
      [columns.state, (session) => badge(page, session.state)],
      [columns.workspace, (session) => session.workspace],
      [columns.from, (session) => actorOf(session.channel, session.sender)],
      [columns.lastUsed, (session) => time(page, session.usedAt)],
      [texts.panels.runs, (session) => format.number(session.runs), 'figure'],
    ]),
  };
};
