// Draws who got a card and how they voted.
import { html } from 'hono/html';
import { deliveryTexts } from '../../../shared/schema/delivery-texts.ts';
import type { Content } from '../../../shared/web/html.ts';
import { awaitedOf, type DeliveriesAndVotes } from '../store/people.ts';
import type { Card } from '../store/runs.ts';
import type { Page } from './page.ts';
import { drawTime } from './parts.ts';

export function describeAwaited({ texts }: Page, card: Card, record: DeliveriesAndVotes) {
  const awaited = card.closedAt ? [] : awaitedOf(record);
  return awaited.length > 0 && texts.waitingFor(awaited.join(', '));
}

/** Those who voted for the option that closed the card. */
export function describeDeciders({ decidedBy }: Card, { votes }: DeliveriesAndVotes) {
  const decidingVotes = votes.filter(({ value }) => value === votes.at(-1)?.value);
  return decidedBy && (decidingVotes.map(({ who }) => who).join(', ') || decidedBy);
}

/** Lists the deliveries and the votes in the order of time. A card that only one person got and answered needs no list. */
export function drawDeliveriesAndVotes(page: Page, card: Card, { deliveries, votes }: DeliveriesAndVotes) {
  const { db, texts, config } = page;
  if (deliveries.length < 2 && deliveries[0]?.ending !== 'failed' && votes.length <= (card.decidedBy ? 1 : 0))
    return undefined;
  const { reasons, endings } = deliveryTexts[config.language];
  const options: { value: string; label: string }[] = JSON.parse(
    db.from('choices', ['options']).get`WHERE id = ${card.id}`?.options ?? '[]',
  );
  const deliverySteps = deliveries.map(({ createdAt, who, room, chat, why, offered, ending }) => {
    const remarks = [room && texts.inGroup(chat), reasons[why], offered === '[]' && texts.onlyToWatch];
    const content: Content = html`${texts.deliveredTo(who)} · ${remarks.filter(Boolean).join(' · ')}
      ${ending && html`<span class="badge ${ending === 'failed' && 'bad'}">${endings[ending]}</span>`}`;
    return { at: createdAt, content };
  });
  const voteSteps = votes.map(({ at, who, value }) => {
    const label = options.find((option) => option.value === value)?.label ?? value;
    return { at, content: html`${texts.votedBy(who)} <strong><bdi>${label}</bdi></strong>` };
  });
  const steps = [...deliverySteps, ...voteSteps].sort((first, second) => first.at - second.at);
  return html`<ol class="votes">${steps.map(({ at, content }) => html`<li>${drawTime(page, at, 'clock')}<span>${content}</span></li>`)}</ol>`;
}
