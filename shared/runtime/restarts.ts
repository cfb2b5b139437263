// Backoff for crash loops. pm2 restarts a service immediately and without limit, so a service that keeps crashing
// delays its own start.
import type { Status } from './status.ts';

const QUICK_CRASH_THRESHOLD_MS = 3000;
const RESTARTS_BEFORE_BACKOFF = 3;
const INITIAL_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 15_000;

/**
 * Computes the backoff for a service that is starting. Returns how many times in a row it has crashed soon after
 * starting (`shortLives`), and when it may begin work (`since`).
 */
export function nextCrashBackoff(previousStatus: Status | undefined, now: number): Status['streak'] {
  if (!previousStatus || previousStatus.state === 'stopped' || previousStatus.state === 'failed')
    return { since: now, shortLives: 0 };
  const previousUptimeMs = now - previousStatus.streak.since;
  const quickCrashCount = previousUptimeMs < QUICK_CRASH_THRESHOLD_MS ? previousStatus.streak.shortLives + 1 : 0;
  if (quickCrashCount <= RESTARTS_BEFORE_BACKOFF) return { since: now, shortLives: quickCrashCount };
  // A service that reached `ready` or `degraded` was probably killed from outside. A longer backoff would not help, so
  // it gets the shortest one.
  const wasWorking = previousStatus.state === 'ready' || previousStatus.state === 'degraded';
  const backoffMs = wasWorking
    ? INITIAL_BACKOFF_MS
    : INITIAL_BACKOFF_MS * 2 ** (quickCrashCount - RESTARTS_BEFORE_BACKOFF - 1);
  return {
    since: now + Math.min(backoffMs, MAX_BACKOFF_MS),
    shortLives: wasWorking ? RESTARTS_BEFORE_BACKOFF : quickCrashCount,
  };
}

/**
 * The arguments with which /bin/sh runs `argv`. While `file` is missing, as during a new build or an upgrade, no code of
 * the service can delay its start, so the shell does.
 */
export const pacedCommand = (file: string, argv: string[]) => [
  '-c',
  '[ -e "$0" ] || command -p sleep 1; exec "$@"',
  file,
  ...argv,
];

/** How long a service may take to shut down. The gateway gets less time, since it has no other service to wait for. */
export const stopDeadlineMs = (name: string) => (name === 'gateway' ? 500 : 2500);
