import { wasTurnedAway } from '../../../../shared/ssh/failure.ts';
import type { SshEnd } from '../../../../shared/ssh/ssh.ts';

const FIRST_BACKOFF_MS = 250;
const MAX_BACKOFF_MS = 4000;
/** sshd's own penalties lock out an address whose logins fail every few seconds, and with it the user's own ssh. */
const MAX_BACKOFF_WHEN_TURNED_AWAY_MS = 60_000;

/** How long to wait between the start of one `ssh` and the next, given how the last one ended. */
export function nextBackoffMs(backoffMs: number, lastEnd?: SshEnd) {
  const maxMs = lastEnd && wasTurnedAway(lastEnd) ? MAX_BACKOFF_WHEN_TURNED_AWAY_MS : MAX_BACKOFF_MS;
  return Math.min(Math.max(backoffMs * 2, FIRST_BACKOFF_MS), maxMs);
}
