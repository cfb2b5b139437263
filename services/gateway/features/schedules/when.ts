// Parses a schedule's time as people type it, and computes the next times at which it is due.
import { parseMinutes } from '../../../../shared/base/duration.ts';

/** When a schedule repeats: by a cron pattern, or every `everyMs` milliseconds starting at the timestamp `from`. */
export type ScheduleRule = { cron: string } | { everyMs: number; from: number };

const MINUTE = 60_000;
const MAX_PERIOD_MS = 366 * 24 * 60 * MINUTE;
const MAX_TIME_WORDS = 12;

/** The names of the weekdays, indexed by their numbers in cron. */
const WEEKDAY_PATTERNS = [
  'sun(?:days?)?|minggu|ahad',
  'mon(?:days?)?|senin',
  'tue(?:s|sdays?)?|selasa',
  'wed(?:nesdays?)?|rabu',
  'thu(?:rs?|rsdays?)?|kamis',
  "fri(?:days?)?|jum['’]?at",
  'sat(?:urdays?)?|sabtu',
].map((spellings) => new RegExp(`\\b(?:${spellings})\\b`, 'g'));
const CRON_DAYS_BY_PHRASE: [RegExp, string][] = [
  [/^(daily|day|everyday|hari|harian)$/, '*'],
  [/^(weekdays?|kerja|hari kerja)$/, '1-5'],
  [/^(weekends?|akhir pekan)$/, '0,6'],
];
/**
 * Converts 12-hour times. For each English or Indonesian suffix: the hour that "12" means, and what to add to other
 * hours. So "12 pm" is 12, and "3 pm" is 3 + 12.
 */
const HOUR_RULES_BY_SUFFIX: Record<string, [twelve: number, added: number]> = {
  am: [0, 0],
  pagi: [0, 0],
  pm: [12, 12],
  siang: [12, 12],
  sore: [12, 12],
  malam: [0, 12],
};

const EVERY_PREFIX = /^(?:every|each|setiap|tiap) /;
const DAYS_AND_TIME = /^(.+?),? (?:(at|jam|pukul) )?(\d{1,2})(?:[:.](\d\d))? ?(am|pm|pagi|siang|sore|malam)?$/;
/** Matches a value in a cron field: a digit, or the name of a month or a weekday. */
const CRON_VALUE = String.raw`(?:\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)`;
const CRON_PATTERN = new RegExp(
  String.raw`^(?:@(?:hourly|daily|weekly|monthly|yearly)|[\d*][\d*/,-]*(?: (?:${CRON_VALUE}|[lw*?#/,-])+){4})$`,
);
const RANGE_DASH_WITH_SPACES = new RegExp(`(?<=${CRON_VALUE}) ?- ?(?=${CRON_VALUE})`, 'g');
/** Matches text that is wrapped in quotes, or in markdown's code, bold or italic marks. */
const QUOTED_OR_FORMATTED_TEXT = /^(?:["'\p{Pi}\p{Pf}„‚] ?(.*?) ?["'\p{Pi}\p{Pf}]|(`+|\*\*?|_) ?(.*?) ?\2)$/u;

/** Converts typographic dashes, spaces and asterisks, which keyboards and chat apps substitute, back to plain ASCII. */
const asAscii = (typedText: string) =>
  typedText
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
function parseCron(text: string) {
  const cron = text
    .replaceAll('_', '*')
    .replace(/\*(?=\*)/g, '* ')
    .replace(RANGE_DASH_WITH_SPACES, '-');
  return CRON_PATTERN.test(cron) ? cron : undefined;
}

function parseWeekdays(text: string) {
  const cronDays = CRON_DAYS_BY_PHRASE.find(([name]) => name.test(text))?.[1];
  if (cronDays) return cronDays;
  const dayNumbers = WEEKDAY_PATTERNS.reduce((partialText, name, day) => partialText.replace(name, `${day}`), text)
    .replace(/ ?- ?| (?:to|sampai) /g, '-')
    .replace(/,? (?:and|dan) |, ?| /g, ',')
    .replace('-0', '-7');
  return !/\d/.test(text) && /^\d([,-]\d)*$/.test(dayNumbers) ? dayNumbers : undefined;
}

/**
 * Converts an hour to the 24-hour clock. Indonesian "2 malam" (2 at night) stays 2, and "11 siang" (11 by day) stays
 * 11.
 */
function to24Hour(hour: number, timeSuffix = '') {
  const [hourAtTwelve, hoursToAdd] = HOUR_RULES_BY_SUFFIX[timeSuffix] ?? [12, 0];
  if (hour === 12) return hourAtTwelve;
  const isAlready24Hour = hour > 12 || (timeSuffix === 'malam' && hour < 5) || (timeSuffix === 'siang' && hour > 9);
  return isAlready24Hour ? hour : hour + hoursToAdd;
}

function parsePeriodMs(text: string) {
  const textWithCount = text.replace(/^(hour|jam|minute|menit)$/, '1 $1');
  const days = /^(\d+) ?(?:d|days?|hari)$/.exec(textWithCount)?.[1];
  const periodMs = Math.round((days ? Number(days) * 24 * 60 : (parseMinutes(textWithCount) ?? 0)) * MINUTE);
  return periodMs >= MINUTE && periodMs <= MAX_PERIOD_MS ? periodMs : undefined;
}

function parseRule(text: string, now: number): ScheduleRule | undefined {
  const cron = parseCron(text);
  if (cron) return { cron };
  if (text === 'hourly') return { cron: '@hourly' };
  const textAfterEvery = text.replace(EVERY_PREFIX, '');
  const everyMs = textAfterEvery !== text && parsePeriodMs(textAfterEvery);
  if (everyMs) return { everyMs, from: now };
  const [, days = '', atWord, hour, minute, timeSuffix] =
    DAYS_AND_TIME.exec(textAfterEvery.replace(/([ap])\.m\.?$/, '$1m')) ?? [];
  const weekdays = parseWeekdays(days);
  // A number counts as an hour only with "at", minutes or am/pm. In "daily 3 things to check", the 3 is part of the
  // task.
  if (!weekdays || !(atWord || minute || timeSuffix)) return undefined;
  return { cron: `${Number(minute ?? 0)} ${to24Hour(Number(hour), timeSuffix)} * * ${weekdays}` };
}

/**
 * Splits text such as "daily at 9 run the tests" into its time and its task. The time is the longest prefix that
 * parses.
 */
export function splitTimeAndTask(text: string, now: number) {
  const wordEnds = Array.from(text.matchAll(/\S+/g), (word) => word.index + word[0].length).slice(0, MAX_TIME_WORDS);
  for (const prefixEnd of wordEnds.reverse()) {
    const typedText = asAscii(text.slice(0, prefixEnd));
    const lowerCasePrefix = typedText.toLowerCase();
    const whenText = lowerCasePrefix.replace(/[:,]$/, '');
    const rule = parseRule(whenText, now) ?? parseRule(whenText.replace(QUOTED_OR_FORMATTED_TEXT, '$1$3'), now);
    if (!rule) continue;
    const task = text.slice(prefixEnd).trim();
    // Reject the split if the task would begin with more of the time: a sixth cron field, or "at 9:00" in "every 2 days
    // at 9:00". The schedule would otherwise silently ignore that part.
    const asciiTask = asAscii(task);
    const hasUnparsedTime =
      'cron' in rule
        ? parseCron(lowerCasePrefix) && /^(?!- )[\d*?/,-]+( |$)/.test(asciiTask)
        : /^((at|jam|pukul) )?\d+[:.]\d\d\b/i.test(asciiTask);
    return hasUnparsedTime ? undefined : { rule, when: typedText.replace(/[:,]$/, ''), task };
  }
}

/**
 * Returns the next `count` times at which the rule is due. The list is empty if the cron pattern is invalid or names a
 * date that never comes.
 */
export function nextTimes(rule: ScheduleRule, count: number, after: number, timezone?: string) {
  if ('everyMs' in rule) {
    const elapsedPeriods = Math.max(0, Math.floor((after - rule.from) / rule.everyMs));
    return Array.from({ length: count }, (_, index) => rule.from + (elapsedPeriods + index + 1) * rule.everyMs);
  }
  // croner is loaded only once there is a schedule. Handlers are synchronous, so this cannot be an import().
  const { Cron }: typeof import('croner') = require('croner');
  if (!Cron.validate(rule.cron).valid) return [];
  return new Cron(rule.cron, { timezone }).nextRuns(count, new Date(after)).map(Number);
}
