import { html } from 'hono/html';
import { CARD_OUTCOMES } from '../../../shared/schema/cards.ts';
import { readListPage, searchConditions } from '../store/list.ts';
import { type DeliveriesAndVotes, readDeliveriesAndVotes } from '../store/people.ts';
import { type Card, workspaceOfCard } from '../store/runs.ts';
import { untilDayCondition } from '../store/time.ts';
import { drawInlineMarkdown } from '../view/card.ts';
import { drawListing, drawSearchForm, toSelectOptions } from '../view/listing.ts';
import { hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawTime, link } from '../view/parts.ts';
import { describeAwaited, describeDeciders, drawDeliveriesAndVotes } from '../view/votes.ts';

const RECIPIENT_NAMES_SQL = `(SELECT group_concat(person, ' ') FROM deliveries WHERE choice = cards.id)`;
const VOTER_NAMES_SQL = `(SELECT group_concat(person, ' ') FROM votes WHERE choice = cards.id)`;

export const linkToCard = (page: Page, { id, run, summary }: Card) =>
  run ? link(`${hrefToRun(page, run)}#card-${id}`, drawInlineMarkdown(summary)) : drawInlineMarkdown(summary);

function drawDecidersOrAwaited(page: Page, card: Card, record: DeliveriesAndVotes) {
  const text = describeDeciders(card, record) || describeAwaited(page, card, record);
  return text && html`<span class="people">${text}</span>`;
}

export const approvalsPanel: Panel = (page) => {
  const { texts, query, format, now } = page;
  const { columns } = texts;
  const cardsPage = readListPage(
    page,
    {
      table: 'cards',
      keys: ['seq'],
      indexed: [untilDayCondition(page, 'cards', query.until)],
      filters: [
        ...searchConditions(query.q, 'summary', 'decidedBy', RECIPIENT_NAMES_SQL, VOTER_NAMES_SQL),
        query.outcome && ['outcome = ?', query.outcome],
      ],
      scanLimit: 5000,
    },
    query.before,
  );
  const rows = cardsPage.rows.map((card) => ({ ...card, record: readDeliveriesAndVotes(page, card.id) }));
  const linkToAudit = (kind: 'sandbox' | 'window' | 'grant') =>
    link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]);
  return {
    panel: 'approvals',
    lead: html`${texts.leads.approvals} ${linkToAudit('sandbox')} · ${linkToAudit('window')} · ${linkToAudit('grant')}`,
    controls: drawSearchForm(page, [['outcome', texts.any.outcome, toSelectOptions(CARD_OUTCOMES, texts.states)]]),
    body: drawListing(page, { ...cardsPage, rows }, texts.empty.approvals, [
      [columns.request, (card) => [linkToCard(page, card), drawDeliveriesAndVotes(page, card, card.record)], 'main'],
      [columns.outcome, (card) => drawBadge(page, card.outcome)],
      [columns.decidedBy, (card) => drawDecidersOrAwaited(page, card, card.record)],
      [columns.workspace, (card) => workspaceOfCard(page, card)],
      [columns.asked, (card) => drawTime(page, card.createdAt)],
      [columns.waited, (card) => format.duration((card.closedAt ?? now) - card.createdAt), 'figure'],
    ]),
  };
};
