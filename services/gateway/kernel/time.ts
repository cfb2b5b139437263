export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** How long finished runs, cards and closed sessions are kept. */
export const HISTORY_MS = 90 * DAY;

/** How long a chat app may keep redelivering the same message: a week, plus a day's margin. */
export const REDELIVERY_MS = 8 * DAY;

/** A task that has waited this long for a sleeping machine is confirmed before it runs. */
export const STALE_AFTER_MS = 15 * MINUTE;
