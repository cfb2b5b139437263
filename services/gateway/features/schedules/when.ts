// Parses a schedule's time as people type it, and computes the next times at which it is due.
import { parseMinutes } from '../../../../shared/base/duration.ts';

/** A cron pattern, or a period counted from a moment. */
export type Rule = { cron: string } | { everyMs: number; from: number };

const MINUTE = 60_000;
const LONGEST_PERIOD = 366 * 24 * 60 * MINUTE;
const MAX_WORDS = 12;

/** The names of the weekdays, indexed by their numbers in cron. */
const DAYS = [
  'sun(?:days?)?|minggu|ahad',
  'mon(?:days?)?|senin',
  'tue(?:s|sdays?)?|selasa',
  'wed(?:nesdays?)?|rabu',
  'thu(?:rs?|rsdays?)?|kamis',
  "fri(?:days?)?|jum['’]?at",
  'sat(?:urdays?)?|sabtu',
].map((names) => new RegExp(`\\b(?:${names})\\b`, 'g'));
const DAY_SETS: [RegExp, string][] = [
  [/^(daily|day|everyday|hari|harian)$/, '*'],
  [/^(weekdays?|kerja|hari kerja)$/, '1-5'],
  [/^(weekends?|akhir pekan)$/, '0,6'],
];
/** For each part of the day: the 24-hour value of twelve o'clock, and the hours to add to an earlier hour. */
const DAY_PARTS: Record<string, [twelve: number, added: number]> = {
  am: [0, 0],
  pagi: [0, 0],
  pm: [12, 12],
  siang: [12, 12],
  sore: [12, 12],
  malam: [0, 12],
};

const EVERY = /^(?:every|each|setiap|tiap) /;
const AT_TIME = /^(.+?),? (?:(at|jam|pukul) )?(\d{1,2})(?:[:.](\d\d))? ?(am|pm|pagi|siang|sore|malam)?$/;
/** A number, or the name of a month or a day. */
const VALUE = String.raw`(?:\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)`;
const CRON = new RegExp(
  String.raw`^(?:@(?:hourly|daily|weekly|monthly|yearly)|[\d*][\d*/,-]*(?: (?:${VALUE}|[lw*?#/,-])+){4})$`,
);
const SPACED_RANGE = new RegExp(`(?<=${VALUE}) ?- ?(?=${VALUE})`, 'g');
/** Matches text that is wrapped in quotes, or in markdown's code, bold or italic marks. */
const WRAPPED = /^(?:["'\p{Pi}\p{Pf}„‚] ?(.*?) ?["'\p{Pi}\p{Pf}]|(`+|\*\*?|_) ?(.*?) ?\2)$/u;

/** Undoes what keyboards and chat apps do to dashes, spaces and asterisks. */
const asAscii = (typed: string) =>
  typed
    .normalize('NFKC')
    .replace(/\p{Cf}|\u20e3|\ufe0f|\\(?=\*)/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/[∗⁎✱✳]/g, '*')
    .replace(/\s+/g, ' ')
    .trim();

/**
 * Returns the cron pattern in the text. A chat app may have turned asterisks into underscores, or dropped the space
 * between them.
 */
function cronIn(text: string) {
  const cron = text
    .replaceAll('_', '*')
    .replace(/\*(?=\*)/g, '* ')
    .replace(SPACED_RANGE, '-');
  return CRON.test(cron) ? cron : undefined;
}

function daysIn(text: string) {
  const set = DAY_SETS.find(([name]) => name.test(text))?.[1];
  if (set) return set;
  const numbered = DAYS.reduce((rest, name, day) => rest.replace(name, `${day}`), text)
    .replace(/ ?- ?| (?:to|sampai) /g, '-')
    .replace(/,? (?:and|dan) |, ?| /g, ',')
    .replace('-0', '-7');
  return !/\d/.test(text) && /^\d([,-]\d)*$/.test(numbered) ? numbered : undefined;
}

/** Converts to a 24-hour value. Indonesian "2 malam" is 02:00 and "11 siang" is 11:00, so those are not shifted. */
function hourOf(hour: number, part = '') {
  const [twelve, added] = DAY_PARTS[part] ?? [12, 0];
  if (hour === 12) return twelve;
  const asTyped = hour > 12 || (part === 'malam' && hour < 5) || (part === 'siang' && hour > 9);
  return asTyped ? hour : hour + added;
}

function periodIn(text: string) {
  const counted = text.replace(/^(hour|jam|minute|menit)$/, '1 $1');
  const days = /^(\d+) ?(?:d|days?|hari)$/.exec(counted)?.[1];
  const ms = Math.round((days ? Number(days) * 24 * 60 : (parseMinutes(counted) ?? 0)) * MINUTE);
  return ms >= MINUTE && ms <= LONGEST_PERIOD ? ms : undefined;
}

function ruleIn(text: string, now: number): Rule | undefined {
  const cron = cronIn(text);
  if (cron) return { cron };
  if (text === 'hourly') return { cron: '@hourly' };
  const rest = text.replace(EVERY, '');
  const everyMs = rest !== text && periodIn(rest);
  if (everyMs) return { everyMs, from: now };
  const [, days = '', at, hour, minute, part] = AT_TIME.exec(rest.replace(/([ap])\.m\.?$/, '$1m')) ?? [];
  const weekdays = daysIn(days);
  // A bare number is not an hour, as in "daily 3 things to check".
  if (!weekdays || !(at || minute || part)) return undefined;
  return { cron: `${Number(minute ?? 0)} ${hourOf(Number(hour), part)} * * ${weekdays}` };
}

/** Splits `<when> <task>` after the longest opening that names a time. */
export function splitWhen(text: string, now: number) {
  const ends = Array.from(text.matchAll(/\S+/g), (word) => word.index + word[0].length).slice(0, MAX_WORDS);
  for (const end of ends.reverse()) {
    const typed = asAscii(text.slice(0, end));
    const opening = typed.toLowerCase();
    const when = opening.replace(/[:,]$/, '');
    const rule = ruleIn(when, now) ?? ruleIn(when.replace(WRAPPED, '$1$3'), now);
    if (!rule) continue;
    const task = text.slice(end).trim();
    // A sixth field, or a time of day after a period, would otherwise pass for the start of the task.
    const next = asAscii(task);
    const leftOver =
      'cron' in rule
        ? cronIn(opening) && /^(?!- )[\d*?/,-]+( |$)/.test(next)
        : /^((at|jam|pukul) )?\d+[:.]\d\d\b/i.test(next);
    return leftOver ? undefined : { rule, when: typed.replace(/[:,]$/, ''), task };
  }
}

/** The next times after `after`. None if the pattern is out of range or names a day that never comes. */
export function nextTimes(rule: Rule, count: number, after: number, timezone?: string) {
  if ('everyMs' in rule) {
    const passed = Math.max(0, Math.floor((after - rule.from) / rule.everyMs));
    return Array.from({ length: count }, (_, index) => rule.from + (passed + index + 1) * rule.everyMs);
  }
  // croner is loaded only once there is a schedule. Handlers are synchronous, so this cannot be an import().
  const { Cron }: typeof import('croner') = require('croner');
  if (!Cron.validate(rule.cron).valid) return [];
  return new Cron(rule.cron, { timezone }).nextRuns(count, new Date(after)).map(Number);
}
