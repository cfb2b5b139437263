// The screen of one change: a turn, a fork or a card.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import type { Block } from '../../../shared/markdown/tree.ts';
import { drawCounts } from '../../../shared/web/diff/draw.ts';
import type { Content } from '../../../shared/web/html.ts';
import { drawBlocks, drawCardText } from '../../../shared/web/markdown.ts';
import type { Change } from '../../../shared/wire/review.ts';
import { addressOf } from '../common/api.ts';
import { reviewTexts } from '../common/texts.ts';
import type { Files } from '../source/files.ts';
import { drawAwaited, drawBarOptions, drawOptions } from './decision.ts';
import { drawFileList, drawFiles } from './files.ts';
import { drawCallout, drawFacts, placeOf, relativeTime, titleOf } from './parts.ts';

export interface ChangeContent {
  /** The text of the change's own card, without its diff. */
  blocks: Block[];
  files?: Files;
  /** Markdown on why the files could not be read. */
  problem?: string;
}

/** The parts that stay as they are, with an empty element for each live region. */
export function drawChangeFrame(change: Change, { blocks, files, problem }: ChangeContent, language: Language) {
  const texts = reviewTexts[language];
  const listed = files?.list.length ? files : undefined;
  const counts = listed?.counts ?? change.counts;
  const retry = html`<button class="action" data-do="reload">${texts.retry}</button>`;
  return html`<div class="change is-${change.kind}">
<header class="heading">
<div class="top"><a class="back" href="./" data-change="">${texts.overview}</a><div id="tools"></div></div>
<h1 tabindex="-1">${titleOf(change, language)}</h1>
<div class="facts-line"><div id="facts"></div>${counts && html`<span class="totals">${texts.fileCount(counts.files)} ${drawCounts(counts)}</span>`}</div>
</header>
<div class="lead">
<div id="status" role="status"></div>
${blocks.length > 0 && html`<div class="request shown">${drawBlocks(blocks, language)}</div>`}
${!listed && html`<div id="options" role="group" aria-label="${texts.decision}"></div>`}
${problem && drawCallout('warn', drawCardText(problem, language), retry)}
${!listed && !problem && change.kind === 'turn' && html`<p class="none">${texts.noFiles}</p>`}
</div>
${listed && listed.list.length > 1 && drawFileList(listed, language)}
${listed && html`<p class="hint">${texts.tapToComment}</p>${drawFiles(listed, language)}`}
${
  listed &&
  html`<footer class="bar"><button class="action progress" data-do="files"></button><button class="action to-comments" data-do="comments"></button><div id="bar-options" role="group" aria-label="${texts.decision}"></div></footer>
${drawSheet('options-sheet', texts.decision, html`<div id="options"></div>`, language)}
${drawSheet('files-sheet', texts.files, html`<input type="search" placeholder="${texts.filter}" aria-label="${texts.filter}" autocapitalize="off" spellcheck="false"><ol class="file-list"></ol><p class="none" hidden>${texts.noMatch}</p>`, language)}`
}
${drawSheet('plan-sheet', texts.undo, html`<div id="plan" aria-live="polite"></div><p class="waiting">${texts.working}</p>`, language)}
${drawSheet('comments-sheet', texts.comments, html`<div id="review"></div>`, language)}
</div>`;
}

const drawSheet = (id: string, title: string, content: Content, language: Language) =>
  html`<dialog id="${id}" class="sheet" aria-labelledby="${id}-title"><header><h2 id="${id}-title" tabindex="-1">${title}</h2><button class="close" data-do="close" aria-label="${reviewTexts[language].close}"></button></header><div class="sheet-body"><div class="problem" role="alert"></div>${content}</div></dialog>`;

function drawProgress({ progress }: Change, language: Language) {
  if (!progress) return undefined;
  if (progress.state === 'working') return html`<p class="waiting">${reviewTexts[language].working}</p>`;
  return (
    progress.text && drawCallout(progress.state === 'done' ? 'good' : 'bad', drawCardText(progress.text, language))
  );
}

function drawTurnRegions(change: Change, language: Language): Record<string, Content> {
  const texts = reviewTexts[language];
  const { cards, isUndone, progress } = change;
  const plans = cards.map(
    (card) =>
      html`<div class="plan" data-key="${card.id}">${drawCardText(card.text, language)}${drawAwaited(card, language)}${drawOptions(card, language)}</div>`,
  );
  const openPlan = html`<button class="action" data-do="plan">${texts.open}</button>`;
  return {
    tools:
      change.mayUndo &&
      html`<button class="tool ${isUndone ? 'redo' : 'undo'}" data-do="${isUndone ? 'redo' : 'undo'}">${isUndone ? texts.redo : texts.undoTurn}</button>`,
    status: [
      isUndone && drawCallout('warn', texts.turnUndone),
      cards.length > 0 && drawCallout('busy', texts.planWaits, openPlan),
    ],
    plan: [progress?.state !== 'done' && drawProgress(change, language), plans],
  };
}

function drawCardRegions(change: Change, language: Language): Record<string, Content> {
  const texts = reviewTexts[language];
  const { closed, replacedBy, cards } = change;
  const openNewer = (newer: string) =>
    html`<a class="action" href="${addressOf(newer)}" data-change="${newer}">${texts.open}</a>`;
  return {
    status: [
      closed?.outcome && drawCallout('busy', drawCardText(closed.outcome, language)),
      // A card that follows a failed merge gives the reason itself.
      closed && drawProgress(change, language),
      replacedBy && drawCallout('warn', texts.replaced, openNewer(replacedBy)),
      cards.map((card) => drawAwaited(card, language)),
    ],
    options: cards.map((card) => drawOptions(card, language, { areCommentsNote: change.comments === 'note' })),
    'bar-options': cards.map((card) => card.options.length > 0 && drawBarOptions(card, language)),
  };
}

export function drawChangeRegions(change: Change, language: Language): Record<string, Content> {
  const expiresAt = change.kind !== 'turn' && change.cards[0]?.expiresAt;
  const when = expiresAt
    ? reviewTexts[language].expires(relativeTime(expiresAt, language))
    : relativeTime(change.at, language);
  return {
    facts: drawFacts(placeOf(change), when),
    ...(change.kind === 'turn' ? drawTurnRegions : drawCardRegions)(change, language),
  };
}
