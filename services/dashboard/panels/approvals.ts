import { html } from 'hono/html';
import { CARD_OUTCOMES } from '../../../shared/schema/cards.ts';
import { drawInlineMarkdown } from '../../../shared/web/markdown.ts';
import { type Condition, readListPage } from '../store/list.ts';
import { type DeliveriesAndVotes, readDeliveriesAndVotes } from '../store/people.ts';
import { type Card, workspaceOfCard } from '../store/runs.ts';
import { actorSql, markdownField, type SearchField, searchConditions, textField } from '../store/search.ts';
import { untilDayCondition } from '../store/time.ts';
import { workspaceField } from '../store/workspaces.ts';
import { drawListing, drawSearchForm, toSelectOptions } from '../view/listing.ts';
import { hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawTime, link } from '../view/parts.ts';
import { describeAwaited, describeDeciders, drawDeliveriesAndVotes } from '../view/votes.ts';

const inSubquery =
  (rowsSql: string) =>
  ([sql, ...values]: Condition): Condition => [`EXISTS (SELECT 1 FROM ${rowsSql} AND (${sql}))`, ...values];

/** The names of those who got the card or voted on it, and their ids if the word could be one. */
const peopleField: SearchField = (word) =>
  Object.entries({ deliveries: 'recipient', votes: 'voter' }).flatMap(([table, idColumn]) => {
    const who = /[:\d]/.test(word) ? `concat(person, ' ', ${actorSql(idColumn)})` : 'person';
    return textField(who)(word).map(inSubquery(`${table} WHERE choice = cards.id`));
  });

const workspaceOfRunField =
  ({ config }: Page): SearchField =>
  (word) =>
    workspaceField(config.workspaces, 'workspace')(word).map(inSubquery('runs WHERE runs.id = cards.run'));

export const linkToCard = (page: Page, { id, run, summary }: Card) =>
  run
    ? link(`${hrefToRun(page, run, { card: id })}#card-${id}`, drawInlineMarkdown(summary, page.config.language))
    : drawInlineMarkdown(summary, page.config.language);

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
        ...searchConditions(query.q, markdownField('summary'), 'decidedBy', peopleField, workspaceOfRunField(page)),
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
      [columns.asked, (card) => drawTime(page, card.askedAt)],
      [columns.waited, (card) => format.duration((card.closedAt ?? now) - card.askedAt), 'figure'],
    ]),
  };
};
