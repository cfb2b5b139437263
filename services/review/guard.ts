// Limits on callers that are not known to be signed in. No header and no address tells callers apart, since agents run
// on this machine and a proxy hides the rest. So strangers share one allowance, and people who are signed in need none.
import { CallFailure } from './source/failure.ts';

const MAX_REFUSALS = 20;
const REFUSAL_PERIOD_MS = 10_000;
const MAX_KNOWN_TOKENS = 1000;

export const SECURITY_HEADERS = {
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

/** The limit keeps a flood from the gateway's queue and audit log. Codes and tokens are far too long to be guessed. */
export function createGuard(tooManyRefusals: string) {
  const knownTokens = new Set<string>();
  /** The strangers' calls that are under way, or that were refused within the period. */
  let allowanceUsed = 0;

  function remember(token: string) {
    if (knownTokens.size >= MAX_KNOWN_TOKENS) knownTokens.clear();
    knownTokens.add(token);
  }

  /** `token` is undefined for a sign-in. */
  async function admit<Result>(token: string | undefined, call: () => Promise<Result>) {
    const isStranger = token === undefined || !knownTokens.has(token);
    if (isStranger && allowanceUsed >= MAX_REFUSALS) throw new CallFailure('unavailable', tooManyRefusals);
    if (isStranger) allowanceUsed++;
    let holdMs = 0;
    try {
      const result = await call();
      if (token !== undefined) remember(token);
      return result;
    } catch (error) {
      const failure = error instanceof CallFailure && error.failure;
      if (failure === 'signed-out' && token !== undefined) knownTokens.delete(token);
      if (failure && failure !== 'unavailable') holdMs = REFUSAL_PERIOD_MS;
      throw error;
    } finally {
      if (isStranger && holdMs) setTimeout(() => allowanceUsed--, holdMs).unref();
      else if (isStranger) allowanceUsed--;
    }
  }

  return { admit, remember };
}
