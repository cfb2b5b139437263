// pm2 restarts a service at once and for ever. The service itself waits when that has become a loop.
import type { Status } from './status.ts';

const SHORT_LIFE_MS = 3000;
const FREE_RESTARTS = 3;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/** The streak of a process that starts `now`, after the one whose last word was `previous`. */
export function nextStreak(previous: Status | undefined, now: number): Status['streak'] {
  if (!previous || previous.state === 'stopped' || previous.state === 'failed') return { since: now, shortLives: 0 };
  const lived = now - previous.streak.since;
  const shortLives = lived < SHORT_LIFE_MS ? previous.streak.shortLives + 1 : 0;
  if (shortLives <= FREE_RESTARTS) return { since: now, shortLives };
  // One that was working was killed from outside: a short pause spares the CPU, and a longer one would cure nothing.
  const wasWorking = previous.state === 'ready' || previous.state === 'degraded';
  const pause = wasWorking ? FIRST_PAUSE_MS : FIRST_PAUSE_MS * 2 ** (shortLives - FREE_RESTARTS - 1);
  return { since: now + Math.min(pause, LONGEST_PAUSE_MS), shortLives: wasWorking ? FREE_RESTARTS : shortLives };
}

/** How long a service may take to stop. The gateway goes last and has nothing to wait for. */
export const stopDeadlineMs = (name: string) => (name === 'gateway' ? 500 : 2500);
