// Draws the ways to answer a card. Every button sits in an element that names the card and the digest of what was shown.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import type { Content } from '../../../shared/web/html.ts';
import { drawCardText } from '../../../shared/web/markdown.ts';
import { MAX_COMMENT_CHARS, type ReviewCard } from '../../../shared/wire/review.ts';
import { reviewTexts } from '../common/texts.ts';
import { drawCallout } from './parts.ts';

/** This many options fit in the bar under a diff. */
const OPTIONS_IN_BAR = 2;

const drawOption = ({ value, label, style }: ReviewCard['options'][number]) =>
  html`<button class="action ${style ?? ''}" data-key="${value}" data-do="vote" data-value="${value}">${label}</button>`;

const drawBallot = ({ id, digest }: ReviewCard, content: Content) =>
  html`<div class="ballot" data-key="${id}" data-card="${id}" data-digest="${digest}">${content}</div>`;

export const drawAwaited = ({ awaited }: ReviewCard, language: Language) =>
  awaited && drawCallout('busy', drawCardText(awaited, language));

/** All of a card's options. Where comments are the card's note, the note is written in their sheet. */
export function drawOptions(card: ReviewCard, language: Language, { areCommentsNote = false } = {}) {
  const texts = reviewTexts[language];
  const note = areCommentsNote
    ? html`<button class="action" data-do="comments">${texts.send.note}</button>`
    : card.noteWith !== undefined &&
      html`<label class="field">${texts.answer}<textarea rows="2" maxlength="${MAX_COMMENT_CHARS}" required></textarea></label><button class="action" data-do="answer" data-value="${card.noteWith}">${texts.sendAnswer}</button>`;
  return drawBallot(card, [card.options.map(drawOption), note]);
}

export function drawBarOptions(card: ReviewCard, language: Language) {
  const more =
    card.options.length > OPTIONS_IN_BAR &&
    html`<button class="action more" data-do="options" aria-label="${reviewTexts[language].moreOptions}"></button>`;
  return drawBallot(card, [card.options.slice(0, OPTIONS_IN_BAR).map(drawOption), more]);
}
