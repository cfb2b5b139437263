import { html } from 'hono/html';
import { list, matching } from '../store/list.ts';
import { OUTCOME, OUTCOMES } from '../store/outcomes.ts';
import { upTo } from '../store/time.ts';
import { drawSummary } from '../view/card.ts';
import { controls, listing, optionsOf } from '../view/listing.ts';
import { hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { badge, link, time } from '../view/parts.ts';

/** The choices that an agent waited on. A note only follows up a rejection. */
export const AWAITED = `request IS NOT NULL AND kind != 'note'`;

/** `payload` is sealed, and stays unread. */
export const CARDS = {
  table: 'choices',
  keys: ['rowid'],
  columns: `id, run, summary, channel, principal, createdAt, expiresAt, closedAt, decidedBy, ${OUTCOME} AS outcome,
    (SELECT workspace FROM runs WHERE runs.id = run) AS workspace`,
  reach: 10_000,
};

export interface Card extends Record<'id' | 'summary' | 'channel' | 'principal' | 'outcome', string> {
  /** An IDE agent's question belongs to no run. */
  run: string | null;
  workspace: string | null;
  createdAt: number;
  expiresAt: number;
  closedAt: number | null;
  decidedBy: string | null;
}

export const linkToCard = (page: Page, { id, run, summary }: Card) =>
  run ? link(`${hrefToRun(page, run)}#card-${id}`, drawSummary(summary)) : drawSummary(summary);

export const approvals: Panel = (page) => {
  const { texts, query, format, now } = page;
  const { columns } = texts;
  const filters = [...matching(query.q, 'summary', 'decidedBy')];
  if (query.outcome) filters.push([`${OUTCOME} = ?`, query.outcome]);
  const found = list<Card>(
    page,
    { ...CARDS, scope: [[AWAITED], upTo(page, 'choices', query.until)], filters },
    query.before,
  );
  const others = (['window', 'grant'] as const).map((kind) => link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]));
  return {
    panel: 'approvals',
    lead: html`${texts.leads.approvals} ${others[0]} · ${others[1]}`,
    controls: controls(page, [['outcome', texts.any.outcome, optionsOf(OUTCOMES, texts.states)]]),
    body: listing(page, found, texts.empty.approvals, [
      [columns.request, (card) => linkToCard(page, card), 'main'],
      [columns.outcome, (card) => badge(page, card.outcome)],
      [columns.decidedBy, (card) => card.decidedBy],
      [columns.workspace, (card) => card.workspace],
      [columns.asked, (card) => time(page, card.createdAt)],
      [columns.waited, (card) => format.span((card.closedAt ?? now) - card.createdAt), 'figure'],
    ]),
  };
};
