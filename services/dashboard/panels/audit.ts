import { html } from 'hono/html';
import { AUDIT_KIND_SQL } from '../../../shared/schema/audit-kinds.ts';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import { nameAndId } from '../../../shared/schema/delivery-texts.ts';
import { readListPage } from '../store/list.ts';
import { jsonField, rowNumberField, searchConditions } from '../store/search.ts';
import { untilDayCondition } from '../store/time.ts';
import { drawDetail } from '../view/detail.ts';
import { drawListing, drawSearchForm } from '../view/listing.ts';
import { hrefToRun, type Page, type Panel } from '../view/page.ts';
import { drawTextWithCode, drawTime, link } from '../view/parts.ts';

/** Draws a run's id, as a link if the run still exists. Old runs are pruned, but their audit rows are kept. */
function drawRunId(page: Page, id: string) {
  const runExists = page.db.exists`SELECT 1 FROM runs WHERE id = ${id}`;
  return html`<code>${runExists ? link(hrefToRun(page, id), id) : id}</code>`;
}

/** The person is shown in the actor's column. */
function drawDetailWithoutPerson(row: AuditRow) {
  const { person: _, ...detail } = detailOf(row);
  return drawDetail(detail);
}

export const auditPanel: Panel = (page) => {
  const { texts, query } = page;
  const { columns } = texts;
  const auditPage = readListPage(
    page,
    {
      table: 'audit',
      keys: ['id'],
      indexed: [
        query.run && ['run = ?', query.run],
        // In SQLite, a unary `+` stops a condition from using an index. Add it to the kind condition when there is also
        // a run filter, so that SQLite picks the more selective index on `run`.
        query.kind && [`${query.run ? '+' : ''}${AUDIT_KIND_SQL} = ?`, query.kind],
        untilDayCondition(page, 'audit', query.until),
      ],
      filters: searchConditions(query.q, 'event', 'actor', 'run', jsonField('detail'), rowNumberField),
      scanLimit: query.kind ? 5000 : 20_000,
    },
    query.before,
  );
  return {
    panel: 'audit',
    lead: drawTextWithCode(texts.leads.audit),
    controls: drawSearchForm(page, [['kind', texts.any.kind, texts.kinds]]),
    body: drawListing(page, auditPage, texts.empty.audit, [
      [columns.when, (row) => drawTime(page, row.at, 'second')],
      [columns.event, (row) => html`<code class="event">${row.event}</code>${drawDetailWithoutPerson(row)}`, 'main'],
      [columns.actor, (row) => nameAndId(detailOf(row).person, row.actor)],
      [columns.run, ({ run }) => run && drawRunId(page, run)],
      [columns.row, (row) => row.id, 'figure'],
    ]),
  };
};
