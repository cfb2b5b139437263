// Small pieces that several screens draw.
import { html } from 'hono/html';
import type { Language } from '../../../shared/base/catalogue.ts';
import type { Content } from '../../../shared/web/html.ts';
import { reviewTexts } from '../common/texts.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const relativeFormats: Partial<Record<Language, Intl.RelativeTimeFormat>> = {};

/** Says how long ago or how soon, which needs no time zone: the phone's may differ from this machine's. */
export function relativeTime(at: number, language: Language) {
  const ms = at - Date.now();
  if (ms <= 0 && ms > -60_000) return reviewTexts[language].justNow;
  const [unit, unitMs] = UNITS.find(([, size]) => Math.abs(ms) >= size) ?? UNITS[2];
  relativeFormats[language] ??= new Intl.RelativeTimeFormat(language);
  return relativeFormats[language].format(Math.round(ms / unitMs) || 1, unit);
}

/** A title is the start of its task. One that was cut off loses the rest of its last word. */
export const titleOf = ({ title }: { title: string }, language: Language) =>
  title.replace(/ \S{1,12}…$/, '…') || reviewTexts[language].untitled;

export const placeOf = ({ workspace, machine }: { workspace: string; machine?: string }) =>
  machine ? `${workspace} @ ${machine}` : workspace;

/** A quiet line of short facts. The styles put dots between them. */
export const drawFacts = (...facts: Content[]) =>
  html`<div class="meta">${facts.map((fact) => fact && html`<span>${fact}</span> `)}</div>`;

export const drawCallout = (tone: 'good' | 'bad' | 'warn' | 'busy', content: Content, action?: Content) =>
  html`<div class="callout ${tone}"><div>${content}</div>${action}</div>`;
