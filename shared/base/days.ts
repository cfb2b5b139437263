// Calendar days in a time zone, written as 2027-01-31. Without a time zone, the machine's own applies.

import type { Language } from './catalogue.ts';

/** Every time zone's offset from UTC is a multiple of 15 minutes, so midnight always falls on a quarter hour. */
const QUARTER_HOUR_MS = 15 * 60_000;
const DAY_MS = 24 * 60 * 60_000;

const utcDayAt = (timestamp: number) => new Date(timestamp).toISOString().slice(0, 10);

export function dayAt(timestamp: number, timeZone?: string) {
  const date = new Date(timestamp);
  // The Swedish locale formats dates as YYYY-MM-DD. Locale data loads slowly, so avoid it for the machine's own zone.
  if (timeZone) return date.toLocaleDateString('sv', { timeZone });
  return utcDayAt(timestamp - date.getTimezoneOffset() * 60_000);
}

/** The timestamp at which the day after `timestamp` begins. */
export function nextMidnight(timestamp: number, timeZone?: string) {
  const day = dayAt(timestamp, timeZone);
  let midnight = timestamp - (timestamp % QUARTER_HOUR_MS);
  while (dayAt(midnight, timeZone) <= day) midnight += QUARTER_HOUR_MS;
  return midnight;
}

export const subtractDays = (day: string, dayCount: number) => utcDayAt(Date.parse(day) - dayCount * DAY_MS);

/** Formats a moment for a chat: its time of day, with the weekday and date unless that is today. */
export function formatMoment(timestamp: number, language: Language, timeZone?: string) {
  const isToday = dayAt(timestamp, timeZone) === dayAt(Date.now(), timeZone);
  const dateFields = isToday ? {} : ({ weekday: 'short', day: 'numeric', month: 'short' } as const);
  const locale = language === 'id' ? 'id' : 'en-GB';
  return new Date(timestamp).toLocaleString(locale, { timeZone, hour: '2-digit', minute: '2-digit', ...dateFields });
}
