// One run as a timeline: its audit rows, with each card as it was shown and who decided it.

import { html } from 'hono/html';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import { nameAndId } from '../../../shared/schema/delivery-texts.ts';
import type { AuditEvent } from '../../../shared/schema/events.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import { describeSender, readDeliveriesAndVotes } from '../store/people.ts';
import { type Card, describeRun, whereRunIs } from '../store/runs.ts';
import { drawCardText } from '../view/card.ts';
import { drawDetail } from '../view/detail.ts';
import { type Content, hrefTo, hrefWithQuery, labelFor, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawDefinitionList, drawTime, link } from '../view/parts.ts';
import { describeAwaited, describeDeciders, drawDeliveriesAndVotes } from '../view/votes.ts';
import { durationOf } from './runs.ts';

const MAX_ROWS_PER_PAGE = 300;
const MAX_CHARS_PER_PAGE = 200_000;
/** Audit events that get no timeline step of their own, because the card's step already shows the same facts. */
const EVENTS_COVERED_BY_CARD: string[] = [
  'request.asked',
  'choice.offered',
  'choice.decided',
  'choice.closed',
  'run.consented',
] satisfies AuditEvent[];

interface TimelineStep {
  tone?: string;
  content: Content;
}

type CardWithText = Card & { shown: string };

function timelineStepForCard(page: Page, card: CardWithText): TimelineStep {
  const { texts, format, now } = page;
  const { outcome, closedAt, createdAt, shown: cardText } = card;
  const waitTimeText = format.duration((closedAt ?? now) - createdAt);
  const record = readDeliveriesAndVotes(page, card.id);
  const deciders = describeDeciders(card, record);
  const recipients = new Set(record.deliveries.flatMap(({ who, ending }) => (ending === 'failed' ? [] : who)));
  const decisionText = deciders
    ? texts.decidedAfter(deciders, waitTimeText)
    : describeAwaited(page, card, record) ||
      (recipients.size > 0 && texts.sentTo([...recipients].join(', '), waitTimeText));
  return {
    tone: 'asked',
    content: html`<article class="card" id="card-${card.id}">
      ${drawCardText(cardText)}
      ${drawDeliveriesAndVotes(page, card, record)}
      <footer>${drawBadge(page, outcome)} ${decisionText}${cardText.length > INLINE_CHARS && ` · ${texts.onlyOpening}`}</footer>
    </article>`,
  };
}

/** Whether the row is a delivery or a vote of a card whose own step lists it. */
const isListedUnderCard = ({ db }: Page, { event }: AuditRow, choice: unknown) =>
  (event === 'choice.delivered' || event === 'choice.voted') &&
  db.exists`SELECT 1 FROM cards WHERE id = ${String(choice)}`;

/** The timeline step for an audit row, or undefined if the timeline leaves that row out. */
function timelineStepForAuditRow(page: Page, row: AuditRow): TimelineStep | undefined {
  const { event, actor } = row;
  const { texts } = page;
  const detail = detailOf(row);
  const { by: decisionBasis, name, wholeCommand, state, bypass, agent, kind, why: reason } = detail;
  const makeStep = (label: string, extraContent?: Content, tone?: string) => ({
    tone,
    content: html`<p>${label} ${extraContent}</p>`,
  });
  const label = labelFor(texts.events, event);
  const subjectHtml = name ? html`<code>${`${name}`}</code>` : drawDetail(detail);
  if (EVENTS_COVERED_BY_CARD.includes(event) || decisionBasis === 'card') return undefined;
  if (isListedUnderCard(page, row, detail.choice)) return undefined;
  if (event === 'message.sent') return kind === 'answer' ? makeStep(label) : undefined;
  const basisLabel = labelFor(texts.grounds, `${decisionBasis}`);
  if (wholeCommand) return { content: html`<div><p>${basisLabel}</p><pre>${`${wholeCommand}`}</pre></div>` };
  if (event.startsWith('request.')) return makeStep(basisLabel, subjectHtml);
  const actorText = actor !== 'caraka' && nameAndId(detail.person, actor);
  if (event === 'choice.refused' || event === 'run.refused')
    return makeStep(
      label,
      html`<span class="quiet">${actorText && `${actorText}: `}${labelFor(texts.refusals, `${reason}`)}</span>`,
    );
  if (event === 'choice.delivered' || event === 'result.followed')
    return makeStep(label, html`<span class="quiet">${nameAndId(detail.recipient, `${detail.to}`)}</span>`);
  if (event === 'run.unasked') return makeStep(label, subjectHtml, 'bad');
  if (event === 'run.ended') return makeStep(label, drawBadge(page, `${state}`), state === 'done' ? 'good' : undefined);
  if (event === 'run.started')
    return makeStep(label, [
      html`<span class="quiet">${`${agent ?? ''}`}</span> `,
      !!bypass && drawBadge(page, 'bypass'),
    ]);
  if (event === 'trust.opened' || event === 'trust.closed')
    return makeStep(label, !!detail.grant && html`<code>${`${detail.grant}`}</code>`);
  const hasLabel = label !== event;
  if (!hasLabel) return makeStep(label, drawDetail(detail));
  return makeStep(label, actorText && html`<span class="quiet">${actorText}</span>`);
}

/**
 * Returns the approval card, with its text, that a `choice.offered` audit row refers to. Returns undefined for other
 * events, and for cards that no agent waited on.
 */
function cardOfferedBy({ db }: Page, row: AuditRow): CardWithText | undefined {
  if (row.event !== 'choice.offered') return undefined;
  const id = String(detailOf(row).choice);
  const card = db.from('cards').get`WHERE id = ${id}`;
  const cardTextRow = db.from('choices', ['shown']).get`WHERE id = ${id}`;
  return card && cardTextRow && { ...card, ...cardTextRow };
}

/** Draws one page of a run's timeline. If more steps remain, `nextPageRowId` is the next page's first audit row. */
function drawTimeline(page: Page, runId: string, firstRowId: number) {
  const rows = page.db.from('audit')
    .all`WHERE run = ${runId} AND id >= ${firstRowId} ORDER BY id LIMIT ${MAX_ROWS_PER_PAGE + 1}`;
  const timelineItems: Content[] = [];
  let totalChars = 0;
  for (const [index, row] of rows.entries()) {
    if (index === MAX_ROWS_PER_PAGE || totalChars > MAX_CHARS_PER_PAGE)
      return { items: timelineItems, nextPageRowId: row.id };
    const card = cardOfferedBy(page, row);
    const step = card ? timelineStepForCard(page, card) : timelineStepForAuditRow(page, row);
    if (step) timelineItems.push(html`<li class="${step.tone}">${drawTime(page, row.at, 'clock')}${step.content}</li>`);
    totalChars += (card?.shown ?? row.detail).length;
  }
  return { items: timelineItems };
}

export const runPanel: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const row = page.db.from('runs').get`WHERE id = ${query.id}`;
  if (!row) return undefined;

  const describedRun = describeRun(page, row);
  const { items, nextPageRowId } = drawTimeline(page, describedRun.id, Number(query.from) || 0);

  return {
    panel: 'runs',
    title: describedRun.title,
    lead: html`${link(hrefTo(page, 'runs', { session: describedRun.session }), texts.sessionRuns)} ·
      ${link(hrefTo(page, 'audit', { run: describedRun.id }), texts.auditRows)}`,
    body: html`<div class="card">${drawDefinitionList([
      [columns.state, drawBadge(page, describedRun.state)],
      [columns.workspace, whereRunIs(describedRun)],
      [columns.agent, describedRun.agent],
      [columns.from, describeSender(page, describedRun)],
      [columns.origin, describedRun.origin !== 'typed' && labelFor(texts.origins, describedRun.origin)],
      [columns.sent, drawTime(page, describedRun.createdAt)],
      [columns.took, durationOf(page, describedRun)],
      [columns.cost, format.money(describedRun.cost, describedRun.currency)],
    ])}</div>
    <ol class="timeline">${items}</ol>
    <footer class="pager">
      <p>${texts.sealed}</p>
      ${nextPageRowId && html`<a class="button" rel="next" href="${hrefWithQuery(page, { id: '', from: `${nextPageRowId}` })}">${texts.later}</a>`}
    </footer>`,
  };
};
