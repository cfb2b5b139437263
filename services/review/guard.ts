// Paces callers that are not known to be signed in. No header and no address tells callers apart, since agents run on
// this machine and a proxy hides the rest. So strangers share one queue, and people who are signed in skip it.
import { setTimeout as sleep } from 'node:timers/promises';
import { CallFailure } from './source/failure.ts';

const STRANGER_INTERVAL_MS = 50;
const MAX_WAIT_MS = 5000;
const MAX_KNOWN_TOKENS = 1000;

/**
 * The pace keeps a flood from the gateway. Codes and tokens are far too long to be guessed, so failures are not
 * counted: a limit on them would let anyone lock everybody out with a few bad attempts. `checkToken` throws
 * unless the token is a sign-in's.
 */
export function createGuard(tooManyAttempts: string, checkToken: (token: string) => Promise<unknown>) {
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

  /** Resolves once the caller's request may be read. `token` is undefined for a sign-in. */
  async function admit(token: string | undefined) {
    if (token && knownTokens.has(token)) return;
    await waitForTurn();
    if (!token) return;
    await checkToken(token);
    remember(token);
  }

  return { admit, remember, forget: (token: string) => knownTokens.delete(token) };
}
