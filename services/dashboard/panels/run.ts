// One run as a timeline: its audit rows, with each card as it was shown and who decided it.

import { html } from 'hono/html';
import { actorOf } from '../../../shared/schema/actor.ts';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import { list } from '../store/list.ts';
import { drawShown } from '../view/card.ts';
import { drawDetail } from '../view/detail.ts';
import { type Content, hrefTo, hrefWith, type Page, type Panel, wordFor } from '../view/page.ts';
import { badge, facts, link, time } from '../view/parts.ts';
import { AWAITED, CARDS, type Card } from './approvals.ts';
import { RUNS, type Run, tookOf } from './runs.ts';

const MOST_ROWS = 300;
/** Of cards, on one page. */
const MOST_CHARS = 200_000;
const TOLD_BY_CARDS = ['request.asked', 'choice.offered', 'choice.decided', 'choice.closed', 'run.consented'];

interface Step {
  tone?: string;
  content: Content;
}

type ShownCard = Card & { shown: string };

function cardStep(page: Page, card: ShownCard): Step {
  const { texts, format, now } = page;
  const { outcome, decidedBy, closedAt, createdAt, shown } = card;
  const waited = format.span((closedAt ?? now) - createdAt);
  const verdict = decidedBy
    ? texts.decidedAfter(decidedBy, waited)
    : texts.sentTo(actorOf(card.channel, card.principal), waited);
  return {
    tone: 'asked',
    content: html`<article class="card" id="card-${card.id}">
      ${drawShown(shown)}
      <footer>${badge(page, outcome)} ${verdict}${shown.length > INLINE_CHARS && ` · ${texts.onlyOpening}`}</footer>
    </article>`,
  };
}

/** Nothing for a row whose story a card tells. */
function rowStep(page: Page, row: AuditRow): Step | undefined {
  const { event, actor } = row;
  const { texts } = page;
  const detail = detailOf(row);
  const { by, name, state, bypass, agent, kind, why } = detail;
  const step = (label: string, more?: Content, tone?: string) => ({ tone, content: html`<p>${label} ${more}</p>` });
  const label = wordFor(texts.events, event);
  const named = name ? html`<code>${`${name}`}</code>` : drawDetail(detail);
  if (TOLD_BY_CARDS.includes(event) || by === 'card') return undefined;
  if (event === 'message.sent') return kind === 'answer' ? step(label) : undefined;
  if (event.startsWith('request.')) return step(wordFor(texts.grounds, `${by}`), named);
  if (event === 'choice.refused' || event === 'run.refused')
    return step(label, html`<span class="quiet">${wordFor(texts.refusals, `${why}`)}</span>`);
  if (event === 'run.unasked') return step(label, named, 'bad');
  if (event === 'run.ended') return step(label, badge(page, `${state}`), state === 'done' ? 'good' : undefined);
  if (event === 'run.started')
    return step(label, [html`<span class="quiet">${`${agent ?? ''}`}</span> `, !!bypass && badge(page, 'bypass')]);
  return step(
    label,
    label === event ? drawDetail(detail) : actor !== 'caraka' && html`<span class="quiet">${actor}</span>`,
  );
}

/** As many steps as one page takes, and the audit row at which the next page starts. */
function timeline(page: Page, run: string, from: number) {
  const rows = page.db.all<AuditRow>`SELECT * FROM audit WHERE run = ${run} AND id >= ${from}
    ORDER BY id LIMIT ${MOST_ROWS + 1}`;
  const cardNamed = page.database.prepare<[string], ShownCard>(
    `SELECT ${CARDS.columns}, shown FROM choices WHERE id = ? AND ${AWAITED}`,
  );
  const items: Content[] = [];
  let chars = 0;
  for (const [index, row] of rows.entries()) {
    if (index === MOST_ROWS || chars > MOST_CHARS) return { items, later: row.id };
    const card = row.event === 'choice.offered' ? cardNamed.get(`${detailOf(row).choice}`) : undefined;
    const step = card ? cardStep(page, card) : rowStep(page, row);
    if (step) items.push(html`<li class="${step.tone}">${time(page, row.at, 'clock')}${step.content}</li>`);
    chars += card?.shown.length ?? 0;
  }
  return { items };
}

export const run: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const [found] = list<Run>(page, { ...RUNS, scope: [['runs.id = ?', query.id ?? '']] }).rows;
  if (!found) return undefined;

  const { items, later } = timeline(page, found.id, Number(query.from) || 0);

  return {
    panel: 'runs',
    title: found.title || found.id,
    lead: html`${link(hrefTo(page, 'runs', { session: found.session }), texts.sessionRuns)} ·
      ${link(hrefTo(page, 'audit', { run: found.id }), texts.auditRows)}`,
    body: html`<div class="card">${facts([
      [columns.state, badge(page, found.state)],
      [columns.workspace, found.workspace],
      [columns.agent, found.agent],
      [columns.from, actorOf(found.channel, found.sender)],
      [columns.origin, found.origin !== 'typed' && wordFor(texts.origins, found.origin)],
      [columns.sent, time(page, found.createdAt)],
      [columns.took, tookOf(page, found)],
      [columns.cost, format.money(found.cost, found.currency)],
    ])}</div>
    <ol class="timeline">${items}</ol>
    <footer class="pager">
      <p>${texts.sealed}</p>
      ${later && html`<a class="button" rel="next" href="${hrefWith(page, { id: '', from: `${later}` })}">${texts.later}</a>`}
    </footer>`,
  };
};
