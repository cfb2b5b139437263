// One run as a timeline: its audit rows, with each card as it was shown and who decided it.

import { html } from 'hono/html';
import { type AuditRow, detailOf } from '../../../shared/schema/chain.ts';
import { nameAndId } from '../../../shared/schema/delivery-texts.ts';
import type { AuditEvent } from '../../../shared/schema/events.ts';
import { drawDiff } from '../../../shared/web/diff/draw.ts';
import type { Content } from '../../../shared/web/html.ts';
import { drawCardText } from '../../../shared/web/markdown.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import { describeGrantor } from '../store/grants.ts';
import { describeSender, readDeliveriesAndVotes } from '../store/people.ts';
import { type Card, describeRun, whereRunIs } from '../store/runs.ts';
import { drawDetail } from '../view/detail.ts';
import { hrefTo, hrefToRun, labelFor, type Page, type Panel } from '../view/page.ts';
import { drawBadge, drawDefinitionList, drawTime, link } from '../view/parts.ts';
import { describeAwaited, describeDeciders, drawDeliveriesAndVotes } from '../view/votes.ts';
import { durationOf, titleOf } from './runs.ts';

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
  /** The length of a text that the step shows beyond its audit row. It counts towards the page's limit. */
  chars?: number;
}

type CardWithText = Card & { shown: string };

function timelineStepForCard(page: Page, card: CardWithText): TimelineStep {
  const { texts, format, now } = page;
  const { outcome, closedAt, askedAt, shown: cardText } = card;
  const waitTimeText = format.duration((closedAt ?? now) - askedAt);
  const record = readDeliveriesAndVotes(page, card.id);
  const deciders = describeDeciders(card, record);
  const recipients = new Set(record.deliveries.flatMap(({ who, ending }) => (ending === 'failed' ? [] : who)));
  const decisionText = deciders
    ? texts.decidedAfter(deciders, waitTimeText)
    : describeAwaited(page, card, record) ||
      (recipients.size > 0 && texts.sentTo([...recipients].join(', '), waitTimeText));
  return {
    tone: 'asked',
    chars: cardText.length,
    content: html`<article class="card" id="card-${card.id}">
      ${drawCardText(cardText, page.config.language)}
      ${drawDeliveriesAndVotes(page, card, record)}
      <footer>${drawBadge(page, outcome)} ${decisionText}${cardText.length > INLINE_CHARS && ` · ${texts.onlyOpening}`}</footer>
    </article>`,
  };
}

/** Says who made the grants that allowed a request. `grantIds` are separated by spaces. */
function drawGrantors(page: Page, grantIds: string) {
  const remarks = grantIds.split(' ').map((id) => {
    const grantor = describeGrantor(page, id);
    return grantor ? page.texts.grantedBy(grantor) : page.texts.grantedInConfig;
  });
  return html` <span class="quiet">${[...new Set(remarks)].join(', ')}</span>`;
}

/** A request that was decided without a card, with its whole command or its diff, and with who made its grant. */
function timelineStepForRequest(page: Page, { run }: AuditRow, detail: Record<string, unknown>): TimelineStep {
  const { by: decisionBasis, name, wholeCommand, trust: grantIds, request } = detail;
  const diff = page.db.from('grantedEdits', ['diff']).get`WHERE run = ${run} AND request = ${String(request)}`?.diff;
  const heading = html`<p>${labelFor(page.texts.grounds, `${decisionBasis}`)}
    ${!wholeCommand && (name ? html`<code>${`${name}`}</code>` : drawDetail(detail))}
    ${!!grantIds && decisionBasis !== 'sandbox' && drawGrantors(page, `${grantIds}`)}</p>`;
  const body = diff ? drawDiff(diff, page.config.language) : !!wholeCommand && html`<pre>${`${wholeCommand}`}</pre>`;
  return { content: body ? html`<div class="request">${heading}${body}</div>` : heading, chars: diff?.length };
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
  const { by: decisionBasis, name, state, bypass, agent, kind, why: reason } = detail;
  const makeStep = (label: string, extraContent?: Content, tone?: string) => ({
    tone,
    content: html`<p>${label} ${extraContent}</p>`,
  });
  const label = labelFor(texts.events, event);
  const subjectHtml = name ? html`<code>${`${name}`}</code>` : drawDetail(detail);
  if (EVENTS_COVERED_BY_CARD.includes(event) || decisionBasis === 'card') return undefined;
  if (isListedUnderCard(page, row, detail.choice)) return undefined;
  if (event === 'message.sent') return kind === 'answer' ? makeStep(label) : undefined;
  if (event.startsWith('request.')) return timelineStepForRequest(page, row, detail);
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
    if (step)
      timelineItems.push(
        html`<li class="${step.tone}" data-key="${row.id}">${drawTime(page, row.at, 'clock')}${step.content}</li>`,
      );
    totalChars += row.detail.length + (step?.chars ?? 0);
  }
  return { items: timelineItems };
}

/** Draws the page of the timeline that the address asks for: from the row `from`, or the one that has the `card`. */
function drawRequestedTimeline(page: Page, runId: string) {
  const { from, card } = page.query;
  const firstRowId = Number(from) || 0;
  const timeline = { ...drawTimeline(page, runId, firstRowId), firstRowId };
  if (!card || !timeline.nextPageRowId) return timeline;
  const laterCardRow = page.db.from('audit', ['id']).get`WHERE run = ${runId} AND id >= ${timeline.nextPageRowId}
    AND event = 'choice.offered' AND instr(detail, '"choice":"' || ${card} || '"')`;
  return laterCardRow ? { ...drawTimeline(page, runId, laterCardRow.id), firstRowId: laterCardRow.id } : timeline;
}

export const runPanel: Panel = (page) => {
  const { texts, query, format } = page;
  const { columns } = texts;
  const row = page.db.from('runs').get`WHERE id = ${query.id}`;
  if (!row) return undefined;

  const describedRun = describeRun(page, row);
  const { items, firstRowId, nextPageRowId } = drawRequestedTimeline(page, describedRun.id);

  return {
    panel: 'runs',
    title: titleOf(page, describedRun),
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
    ${describedRun.problem && html`<section class="card problem"><header><h2>${texts.whatWentWrong}</h2></header>${drawCardText(describedRun.problem, page.config.language)}</section>`}
    ${firstRowId > 0 && html`<p><a class="button" href="${hrefToRun(page, describedRun.id)}">${texts.fromTheStart}</a></p>`}
    <ol class="timeline">${items}</ol>
    <footer class="pager">
      <p>${texts.sealed}</p>
      ${nextPageRowId && html`<a class="button" rel="next" href="${hrefToRun(page, describedRun.id, { from: `${nextPageRowId}` })}">${texts.later}</a>`}
    </footer>`,
  };
};
