import { html } from 'hono/html';
import { AUDIT_KIND } from '../../../shared/schema/audit-kinds.ts';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import { list, matching } from '../store/list.ts';
import { upTo } from '../store/time.ts';
import { drawDetail } from '../view/detail.ts';
import { controls, listing } from '../view/listing.ts';
import { hrefToRun, type Panel } from '../view/page.ts';
import { link, prose, time } from '../view/parts.ts';

export const audit: Panel = (page) => {
  const { texts, query } = page;
  const { columns } = texts;
  const found = list<AuditRow & { kept: number }>(
    page,
    {
      table: 'audit',
      keys: ['id'],
      columns: 'id, at, event, actor, run, detail, EXISTS (SELECT 1 FROM runs WHERE runs.id = run) AS kept',
      scope: [
        query.run && ['run = ?', query.run],
        // The plus keeps SQLite to the index of runs, which is the narrower.
        query.kind && [`${query.run ? '+' : ''}${AUDIT_KIND} = ?`, query.kind],
        upTo(page, 'audit', query.until),
      ],
      filters: matching(query.q, 'event', 'actor', 'run', 'detail'),
      reach: query.kind ? 5000 : 20_000,
    },
    query.before,
  );
  return {
    panel: 'audit',
    lead: prose(texts.leads.audit),
    controls: controls(page, [['kind', texts.any.kind, texts.kinds]]),
    body: listing(page, found, texts.empty.audit, [
      [columns.when, (row) => time(page, row.at, 'second')],
      [columns.event, (row) => html`<code class="event">${row.event}</code>${drawDetail(detailOf(row))}`, 'main'],
      [columns.actor, (row) => row.actor],
      [columns.run, ({ run, kept }) => run && html`<code>${kept ? link(hrefToRun(page, run), run) : run}</code>`],
      [columns.row, (row) => row.id, 'figure'],
    ]),
  };
};
