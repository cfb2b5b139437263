import { html } from 'hono/html';
import { AUDIT_KIND } from '../../../shared/schema/audit-kinds.ts';
import { detailOf } from '../../../shared/schema/chain.ts';
import { list, searchConditions } from '../store/list.ts';
import { upTo } from '../store/time.ts';
import { drawDetail } from '../view/detail.ts';
import { controls, listing } from '../view/listing.ts';
import { hrefToRun, type Page, type Panel } from '../view/page.ts';
import { link, prose, time } from '../view/parts.ts';

/** The log outlives the runs that it names, and a pruned run has no page to link to. */
function drawRunId(page: Page, id: string) {
  const exists = page.db.exists`SELECT 1 FROM runs WHERE id = ${id}`;
  return html`<code>${exists ? link(hrefToRun(page, id), id) : id}</code>`;
}

export const audit: Panel = (page) => {
  const { texts, query } = page;
  const { columns } = texts;
  const found = list(
    page,
    {
      table: 'audit',
      keys: ['id'],
      indexed: [
        query.run && ['run = ?', query.run],
        // A unary plus stops SQLite from using the index of kinds. The index of runs selects fewer rows.
        query.kind && [`${query.run ? '+' : ''}${AUDIT_KIND} = ?`, query.kind],
        upTo(page, 'audit', query.until),
      ],
      filters: searchConditions(query.q, 'event', 'actor', 'run', 'detail'),
      scanLimit: query.kind ? 5000 : 20_000,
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
      [columns.run, ({ run }) => run && drawRunId(page, run)],
      [columns.row, (row) => row.id, 'figure'],
    ]),
  };
};
