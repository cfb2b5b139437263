// Paces callers that are not known to be signed in. No header and no address tells callers apart, since agents run on
// this machine and a proxy hides the rest. So strangers share one queue, and people who are signed in skip it.
import { setTimeout as sleep } from 'node:timers/promises';
import { CallFailure } from './source/failure.ts';

const STRANGER_INTERVAL_MS = 50;
const MAX_WAIT_MS = 5000;
const MAX_KNOWN_TOKENS = 1000;

export const SECURITY_HEADERS = {
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/**
 * The pace keeps a flood from the gateway. Codes and tokens are far too long to be guessed, so failures are not
 * counted: a limit on them would let anyone lock everybody out with a few bad attempts.
 */
export function createGuard(tooManyAttempts: string) {
  const knownTokens = new Set<string>();
  let nextTurnAt = 0;

  function remember(token: string) {
    if (knownTokens.size >= MAX_KNOWN_TOKENS) knownTokens.clear();
    knownTokens.add(token);
  }

  async function waitForTurn() {
    const now = performance.now();
    const waitMs = Math.max(0, nextTurnAt - now);
    if (waitMs > MAX_WAIT_MS) throw new CallFailure('unavailable', tooManyAttempts);
    nextTurnAt = now + waitMs + STRANGER_INTERVAL_MS;
    if (waitMs) await sleep(waitMs);
  }

  /** `token` is undefined for a sign-in. */
  async function admit<Result>(token: string | undefined, call: () => Promise<Result>) {
    if (!token || !knownTokens.has(token)) await waitForTurn();
    try {
      const result = await call();
      if (token) remember(token);
      return result;
    } catch (error) {
      if (token && error instanceof CallFailure && error.failure === 'signed-out') knownTokens.delete(token);
      throw error;
    }
  }

  return { admit, remember };
}
