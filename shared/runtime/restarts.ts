// Backoff for crash loops. pm2 restarts a service immediately and without limit, so a service that keeps crashing
// delays its own start.
import type { Status } from './status.ts';

const QUICK_CRASH_MS = 3000;
const RESTARTS_WITHOUT_PAUSE = 3;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/**
 * Computes the backoff for a service that is starting. Returns how many times in a row it has crashed soon after
 * starting (`shortLives`), and when it may begin work (`since`).
 */
export function nextStreak(previousStatus: Status | undefined, now: number): Status['streak'] {
  if (!previousStatus || previousStatus.state === 'stopped' || previousStatus.state === 'failed')
    return { since: now, shortLives: 0 };
  const previousUptimeMs = now - previousStatus.streak.since;
  const quickCrashCount = previousUptimeMs < QUICK_CRASH_MS ? previousStatus.streak.shortLives + 1 : 0;
  if (quickCrashCount <= RESTARTS_WITHOUT_PAUSE) return { since: now, shortLives: quickCrashCount };
  // A service that got as far as working was probably killed from outside. A longer pause would not help, so its pause
  // stays short.
  const wasWorking = previousStatus.state === 'ready' || previousStatus.state === 'degraded';
  const pauseMs = wasWorking ? FIRST_PAUSE_MS : FIRST_PAUSE_MS * 2 ** (quickCrashCount - RESTARTS_WITHOUT_PAUSE - 1);
  return {
    since: now + Math.min(pauseMs, LONGEST_PAUSE_MS),
    shortLives: wasWorking ? RESTARTS_WITHOUT_PAUSE : quickCrashCount,
  };
}

/**
 * How long a service may take to shut down. The gateway needs less time, since it stops last and waits for no other
 * service.
 */
export const stopDeadlineMs = (name: string) => (name === 'gateway' ? 500 : 2500);
