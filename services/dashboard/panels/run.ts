// One run as a timeline: its audit rows, with each card as it was shown and who decided it.

import { html } from 'hono/html';
import { actorOf } from '../../../shared/schema/actor.ts';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import type { AuditEvent } from '../../../shared/schema/events.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import { type Card, describeRun } from '../store/runs.ts';
import { drawCardText } from '../view/card.ts';
import { drawDetail } from '../view/detail.ts';
import { type Content, hrefTo, hrefWith, labelFor, type Page, type Panel } from '../view/page.ts';
import { badge, facts, link, time } from '../view/parts.ts';
import { durationOf } from './runs.ts';

const MAX_ROWS = 300;
/** The limit on the total length of the cards on one page. */
const MAX_CARD_CHARS = 200_000;
/** These events get no step of their own, since the card's step says the same. */
const CARD_EVENTS: string[] = [
  'request.asked',
  'choice.offered',
  'choice.decided',
  'choice.closed',
  'run.consented',
] satisfies AuditEvent[];

interface Step {
  tone?: string;
  content: Content;
}

type CardWithText = Card & { shown: string };

function cardStep(page: Page, card: CardWithText): Step {
  const { texts, format, now } = page;
  const { outcome, decidedBy, closedAt, createdAt, shown } = card;
  const waited = format.duration((closedAt ?? now) - createdAt);
  const verdict = decidedBy
    ? texts.decidedAfter(decidedBy, waited)
    : texts.sentTo(actorOf(card.channel, card.principal), waited);
  return {
    tone: 'asked',
    content: html`<article class="card" id="card-${card.id}">
      ${drawCardText(shown)}
      <footer>${badge(page, outcome)} ${verdict}${shown.length > INLINE_CHARS && ` · ${texts.onlyOpening}`}</footer>
    </article>`,
  };
}

/** Undefined for a row that the timeline leaves out. */
function rowStep(page: Page, row: AuditRow): Step | undefined {
  const { event, actor } = row;
  const { texts } = page;
  const detail = detailOf(row);
  const { by, name, state, bypass, agent, kind, why } = detail;
  const step = (label: string, more?: Content, tone?: string) => ({ tone, content: html`<p>${label} ${more}</p>` });
  const label = labelFor(texts.events, event);
  const subject = name ? html`<code>${`${name}`}</code>` : drawDetail(detail);
  if (CARD_EVENTS.includes(event) || by === 'card') return undefined;
  if (event === 'message.sent') return kind === 'answer' ? step(label) : undefined;
  if (event.startsWith('request.')) return step(labelFor(texts.grounds, `${by}`), subject);
  if (event === 'choice.refused' || event === 'run.refused')
    return step(label, html`<span class="quiet">${labelFor(texts.refusals, `${why}`)}</span>`);
  if (event === 'run.unasked') return step(label, subject, 'bad');
  if (event === 'run.ended') return step(label, badge(page, `${state}`), state === 'done' ? 'good' : undefined);
  if (event === 'run.started')
    return step(label, [html`<span class="quiet">${`${agent ?? ''}`}</span> `, !!bypass && badge(page, 'bypass')]);
  const hasLabel = label !== event;
  if (!hasLabel) return step(label, drawDetail(detail));
  return step(label, actor !== 'caraka' && html`<span class="quiet">${actor}</span>`);
}

/** The card that this audit row offered, with its text, if an agent waited on it. */
function cardOfferedBy({ db }: Page, row: AuditRow): CardWithText | undefined {
  if (row.event !== 'choice.offered') return undefined;
  const id = String(detailOf(row).choice);
  const card = db.from('cards').get`WHERE id = ${id}`;
  const text = db.from('choices', ['shown']).get`WHERE id = ${id}`;
  return card && text && { ...card, ...text };
}

/** One page of steps, starting at the audit row `from`. `later` is the audit row at which the next page starts. */
function timeline(page: Page, run: string, from: number) {
  const rows = page.db.from('audit').all`WHERE run = ${run} AND id >= ${from} ORDER BY id LIMIT ${MAX_ROWS + 1}`;
  const items: Content[] = [];
  let chars = 0;
  for (const [index, row] of rows.entries()) {
    if (index === MAX_ROWS || chars > MAX_CARD_CHARS) return { items, later: row.id };
    const card = cardOfferedBy(page, row);
    const step = card ? cardStep(page, card) : rowStep(page, row);
    if (step) items.push(html`<li class="${step.tone}">${time(page, row.at, 'clock')}${step.content}</li>`);
    chars += card?.shown.length ?? 0;
  }
  return { items };
}

export const run: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const row = page.db.from('runs').get`WHERE id = ${query.id}`;
  if (!row) return undefined;

  const found = describeRun(page, row);
  const { items, later } = timeline(page, found.id, Number(query.from) || 0);

  return {
    panel: 'runs',
    title: found.title,
    lead: html`${link(hrefTo(page, 'runs', { session: found.session }), texts.sessionRuns)} ·
      ${link(hrefTo(page, 'audit', { run: found.id }), texts.auditRows)}`,
    body: html`<div class="card">${facts([
      [columns.state, badge(page, found.state)],
      [columns.workspace, found.workspace],
      [columns.agent, found.agent],
      [columns.from, actorOf(found.channel, found.sender)],
      [columns.origin, found.origin !== 'typed' && labelFor(texts.origins, found.origin)],
      [columns.sent, time(page, found.createdAt)],
      [columns.took, durationOf(page, found)],
      [columns.cost, format.money(found.cost, found.currency)],
    ])}</div>
    <ol class="timeline">${items}</ol>
    <footer class="pager">
      <p>${texts.sealed}</p>
      ${later && html`<a class="button" rel="next" href="${hrefWith(page, { id: '', from: `${later}` })}">${texts.later}</a>`}
    </footer>`,
  };
};
