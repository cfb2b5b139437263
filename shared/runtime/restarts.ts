// pm2 restarts a service at once and for ever. A service that is in a crash loop therefore pauses as it starts.
import type { Status } from './status.ts';

const SHORT_LIFE_MS = 3000;
const RESTARTS_WITHOUT_PAUSE = 3;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/** Counts the short-lived processes in a row before the one that starts `now`, and says when it may begin its work. */
export function nextStreak(previous: Status | undefined, now: number): Status['streak'] {
  if (!previous || previous.state === 'stopped' || previous.state === 'failed') return { since: now, shortLives: 0 };
  const lived = now - previous.streak.since;
  const shortLives = lived < SHORT_LIFE_MS ? previous.streak.shortLives + 1 : 0;
  if (shortLives <= RESTARTS_WITHOUT_PAUSE) return { since: now, shortLives };
  // A service that died while working was killed from outside. A short pause spares the CPU; a long one would not help.
  const wasWorking = previous.state === 'ready' || previous.state === 'degraded';
  const pause = wasWorking ? FIRST_PAUSE_MS : FIRST_PAUSE_MS * 2 ** (shortLives - RESTARTS_WITHOUT_PAUSE - 1);
  return {
    since: now + Math.min(pause, LONGEST_PAUSE_MS),
    shortLives: wasWorking ? RESTARTS_WITHOUT_PAUSE : shortLives,
  };
}

/** How long a service may take to stop. The gateway goes last and has nothing to wait for. */
export const stopDeadlineMs = (name: string) => (name === 'gateway' ? 500 : 2500);
