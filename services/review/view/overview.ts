// The first screen: what waits for the person, what runs, and the latest turns.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import { drawCounts } from '../../../shared/web/diff/draw.ts';
import type { Content } from '../../../shared/web/html.ts';
import { drawInlineMarkdown } from '../../../shared/web/markdown.ts';
import type { Overview } from '../../../shared/wire/review.ts';
import { addressOf } from '../common/api.ts';
import { reviewTexts } from '../common/texts.ts';
import { drawFacts, placeOf, relativeTime, titleOf } from './parts.ts';

const drawGroup = (key: string, heading: string, content: Content) =>
  html`<section class="group" data-key="${key}"><h2>${heading}</h2>${content}</section>`;

const drawList = (items: Content[]) => html`<ul class="entries">${items}</ul>`;

const drawLink = (change: string, content: Content) =>
  html`<li data-key="${change}"><a href="${addressOf(change)}" data-change="${change}"><div>${content}</div></a></li>`;

export const drawOverviewFrame = (language: Language) =>
  html`<div class="overview"><header class="heading"><h1 tabindex="-1">${reviewTexts[language].review}</h1></header><div id="groups"></div></div>`;

export function drawOverview({ waiting, running, turns }: Overview, language: Language) {
  const texts = reviewTexts[language];
  const cards = waiting.map((card) =>
    drawLink(card.change, [
      html`<strong>${drawInlineMarkdown(card.summary, language)}</strong>`,
      card.title && html`<p>${titleOf(card, language)}</p>`,
      drawFacts(placeOf(card), texts.expires(relativeTime(card.expiresAt, language))),
    ]),
  );
  const isListedAsWaiting = (task: Overview['running'][number]) =>
    task.state === 'awaiting' && waiting.some((card) => card.title === task.title && card.workspace === task.workspace);
  const tasks = running
    .filter((task) => !isListedAsWaiting(task))
    .map(
      (task) =>
        html`<li data-key="${task.id}"><div><strong>${titleOf(task, language)}</strong>${task.activity && html`<p>${task.activity}</p>`}${drawFacts(placeOf(task), relativeTime(task.at, language))}</div><span class="badge ${task.state === 'running' ? 'busy' : 'warn'}">${texts.states[task.state]}</span></li>`,
    );
  const changes = turns.map(({ counts, ...turn }) =>
    drawLink(turn.change, [
      html`<strong>${titleOf(turn, language)}</strong>`,
      drawFacts(
        placeOf(turn),
        relativeTime(turn.at, language),
        counts && html`${texts.fileCount(counts.files)} ${drawCounts(counts)}`,
      ),
      turn.isUndone && html`<span class="badge">${texts.undone}</span> `,
      html`<span class="badge warn draft">${texts.draft}</span>`,
    ]),
  );
  return html`${[
    drawGroup(
      'waiting',
      texts.waiting,
      cards.length ? drawList(cards) : html`<p class="none all-clear">${texts.nothingWaits}</p>`,
    ),
    tasks.length > 0 && drawGroup('running', texts.running, drawList(tasks)),
    drawGroup('recent', texts.recent, changes.length ? drawList(changes) : html`<p class="none">${texts.noTurns}</p>`),
  ]}`;
}
