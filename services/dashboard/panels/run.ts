// One run as a timeline: its audit rows, with each card as it was shown and who decided it.
import { html } from 'hono/html';
import type { AuditRow } from '../../../shared/store/chain.ts';
import { list } from '../store/list.ts';
import { drawShown } from '../view/card.ts';
import { detailOf, drawDetail } from '../view/detail.ts';
import { type Content, hrefTo, hrefWith, type Page, type Panel, wordFor } from '../view/page.ts';
import { badge, channelName, facts, link, time } from '../view/parts.ts';
import { CARDS, type Card } from './approvals.ts';
import { RUNS, type Run, tookOf } from './runs.ts';

const MOST_ROWS = 300;

interface Step {
  at: number;
  tone?: string;
  content: Content;
}

function cardStep(page: Page, card: Card & { shown: string }): Step {
  const { texts, format, now } = page;
  const { outcome, decidedBy, closedAt, createdAt } = card;
  const waited = format.span((closedAt ?? now) - createdAt);
  const verdict = decidedBy
    ? texts.decidedAfter(decidedBy, waited)
    : texts.sentTo(`${channelName(card.channel)}:${card.principal}`, waited);
  return {
    at: createdAt,
    tone: 'asked',
    content: html`<article class="card" id="card-${card.id}">
      ${drawShown(card.shown)}<footer>${badge(page, outcome)} ${verdict}</footer>
    </article>`,
  };
}

/** Nothing for a row whose story a card tells. */
function rowStep(page: Page, { at, event, actor, detail: json }: AuditRow): Step | undefined {
  const { texts } = page;
  const detail = detailOf(json);
  const { by, name, state, bypass, agent, kind } = detail;
  const step = (label: string, more?: Content, tone?: string) => ({ at, tone, content: html`<p>${label} ${more}</p>` });
  const label = wordFor(texts.events, event);
  const named = name ? html`<code>${`${name}`}</code>` : drawDetail(detail);
  if (event === 'request.asked' || event === 'choice.decided' || event === 'choice.closed' || by === 'card') return;
  if (event === 'message.sent') return kind === 'answer' ? step(label) : undefined;
  if (event.startsWith('request.')) return step(wordFor(texts.grounds, `${by}`), named);
  if (event === 'run.unasked') return step(label, named, 'bad');
  if (event === 'run.ended') return step(label, badge(page, `${state}`), state === 'done' ? 'good' : undefined);
  if (event === 'run.started')
    return step(label, [html`<span class="quiet">${`${agent ?? ''}`}</span> `, !!bypass && badge(page, 'bypass')]);
  return step(label, label === event ? drawDetail(detail) : html`<span class="quiet">${actor}</span>`);
}

export const run: Panel = (page) => {
  const { texts, query, format, db, database } = page;
  const { columns } = texts;
  const [found] = list<Run>(page, { ...RUNS, scope: [['runs.id = ?', query.id ?? '']] }).rows;
  if (!found) return undefined;

  const rows = db.all<AuditRow>`SELECT * FROM audit WHERE run = ${found.id} AND id >= ${Number(query.from) || 0}
    ORDER BY id LIMIT ${MOST_ROWS + 1}`;
  const [later] = rows.splice(MOST_ROWS);
  const cards = database
    .prepare<unknown[], Card & { shown: string }>(
      `SELECT ${CARDS.columns}, shown FROM choices WHERE run = ? AND request IS NOT NULL AND kind != 'note'
        AND createdAt >= ? AND createdAt < ? ORDER BY rowid`,
    )
    .all(found.id, (query.from && rows[0]?.at) || 0, later?.at ?? Infinity);
  const steps = [...rows.flatMap((row) => rowStep(page, row) ?? []), ...cards.map((card) => cardStep(page, card))];

  return {
    panel: 'runs',
    title: found.title || found.id,
    lead: html`${link(hrefTo(page, 'runs', { session: found.session }), texts.sessionRuns)} ·
      ${link(hrefTo(page, 'audit', { run: found.id }), texts.auditRows)}`,
    body: html`<div class="card">${facts([
      [columns.state, badge(page, found.state)],
      [columns.workspace, found.workspace],
      [columns.agent, found.agent],
      [columns.from, `${channelName(found.channel)}:${found.sender}`],
      [columns.origin, found.origin !== 'typed' && wordFor(texts.origins, found.origin)],
      [columns.sent, time(page, found.createdAt)],
      [columns.took, tookOf(page, found)],
      [columns.cost, format.money(found.cost, found.currency)],
    ])}</div>
    <ol class="timeline">${steps
      .sort((a, b) => a.at - b.at)
      .map(({ at, tone, content }) => html`<li class="${tone}">${time(page, at, 'clock')}${content}</li>`)}</ol>
    <footer class="pager">
      <p>${texts.sealed}</p>
      ${later && html`<a class="button" rel="next" href="${hrefWith(page, { id: '', from: `${later.id}` })}">${texts.later}</a>`}
    </footer>`,
  };
};
