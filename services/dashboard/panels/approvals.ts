import { html } from 'hono/html';
import { CARD_OUTCOMES } from '../../../shared/schema/cards.ts';
import { readListPage, searchConditions } from '../store/list.ts';
import { type Card, workspaceOfCard } from '../store/runs.ts';
import { untilDayCondition } from '../store/time.ts';
import { drawInlineMarkdown } from '../view/card.ts';
import { drawListing, drawSearchForm, toSelectOptions } from '../view/listing.ts';
import { hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawTime, link } from '../view/parts.ts';

export const linkToCard = (page: Page, { id, run, summary }: Card) =>
  run ? link(`${hrefToRun(page, run)}#card-${id}`, drawInlineMarkdown(summary)) : drawInlineMarkdown(summary);

export const approvalsPanel: Panel = (page) => {
  const { texts, query, format, now } = page;
  const { columns } = texts;
  const cardsPage = readListPage(
    page,
    {
      table: 'cards',
      keys: ['seq'],
      indexed: [untilDayCondition(page, 'cards', query.until)],
      filters: [...searchConditions(query.q, 'summary', 'decidedBy'), query.outcome && ['outcome = ?', query.outcome]],
      scanLimit: 10_000,
    },
    query.before,
  );
  const linkToAudit = (kind: 'sandbox' | 'window' | 'grant') =>
    link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]);
  return {
    panel: 'approvals',
    lead: html`${texts.leads.approvals} ${linkToAudit('sandbox')} · ${linkToAudit('window')} · ${linkToAudit('grant')}`,
    controls: drawSearchForm(page, [['outcome', texts.any.outcome, toSelectOptions(CARD_OUTCOMES, texts.states)]]),
    body: drawListing(page, cardsPage, texts.empty.approvals, [
      [columns.request, (card) => linkToCard(page, card), 'main'],
      [columns.outcome, (card) => drawBadge(page, card.outcome)],
      [columns.decidedBy, (card) => card.decidedBy],
      [columns.workspace, (card) => workspaceOfCard(page, card)],
      [columns.asked, (card) => drawTime(page, card.createdAt)],
      [columns.waited, (card) => format.duration((card.closedAt ?? now) - card.createdAt), 'figure'],
    ]),
  };
};
