import type { Language } from './catalogue.ts';

const TIME_UNIT_LABELS = { en: ['s', 'min', 'h'], id: ['dtk', 'mnt', 'jam'] };

/** Formats a duration in seconds, minutes or hours, whichever reads best. */
export function duration(ms: number, language: Language) {
  const [second, minute, hour] = TIME_UNIT_LABELS[language];
  if (ms < 90_000 && Math.round(ms / 1000) !== 60) return `${Math.max(1, Math.round(ms / 1000))} ${second}`;
  return ms < 120 * 60_000 ? `${Math.round(ms / 60_000)} ${minute}` : `${Math.round(ms / 3_600_000)} ${hour}`;
}

export function money({ amount, currency }: { amount: number; currency: string }) {
  const roundedAmount = amount.toFixed(amount < 0.01 ? 4 : 2);
  return currency === 'USD' ? `$${roundedAmount}` : `${roundedAmount} ${currency.replace(/[^\p{L}]/gu, '')}`;
}

export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
