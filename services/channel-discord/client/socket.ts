// Stays connected to Discord's events: decides when to connect, and whether to resume a session or start a new one.
import type { GatewayDispatchPayload } from '@discordjs/core/http-only';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { proxyAgent, proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { backoffMs, wait } from '../../../shared/channel-kit/wait.ts';
import type { Client } from './client.ts';
import { runConnection, type Session } from './connection.ts';
import { bucketAfterIdentify, type LoginRateLimitState, msUntilNextIdentify } from './identify-limit.ts';

const FAILURES_BEFORE_REPORT = 5;
const MIN_RECONNECT_DELAY_MS = 500;
/** How many of Discord's daily logins (identifies) to leave unused, in case another program has the same token. */
const SPARE_IDENTIFIES = 20;
/** The user is told about a rate-limited login only if the wait is longer than this. */
const MAX_UNREPORTED_WAIT_MS = 10_000;

export type SocketState =
  | { state: 'connected' }
  | { state: 'unreachable'; reason: string }
  | { state: 'rationed'; until: number }
  | { state: 'refused'; code: number; reason: string };

interface SocketOptions {
  stateFile: {
    state: { identifies: LoginRateLimitState; session?: Session | null };
    save(options: { flush: boolean }): void;
  };
  signal: AbortSignal;
  /** Called for each event. Once the event is handled, `session` can be saved as the point to resume from. */
  onEvent(event: GatewayDispatchPayload, session: Session | undefined): void;
  report(state: SocketState): void;
}

/** Runs until `signal` aborts or Discord refuses the bot for good. */
export async function stayConnected(
  { api, token, proxy }: Client,
  { stateFile, signal, onEvent, report }: SocketOptions,
) {
  let session = stateFile.state.session ?? undefined;
  let failureCount = 0;

  function countFailure(reason: string) {
    failureCount++;
    if (failureCount >= FAILURES_BEFORE_REPORT) report({ state: 'unreachable', reason });
  }

  async function delayIdentify(delayMs: number) {
    if (delayMs > MAX_UNREPORTED_WAIT_MS) report({ state: 'rationed', until: Date.now() + delayMs });
    if (delayMs) await wait(delayMs, signal);
  }

  /**
   * Waits until the login limit allows a new session, then resolves to the WebSocket URL. Resolves to undefined if
   * `signal` aborts first.
   */
  async function urlForNewSession() {
    await delayIdentify(msUntilNextIdentify(stateFile.state.identifies, Date.now()));
    while (!signal.aborted) {
      try {
        const { url, session_start_limit: sessionStartLimit } = await api.gateway.getBot();
        if (sessionStartLimit.remaining > SPARE_IDENTIFIES) return url;
        await delayIdentify(Math.max(sessionStartLimit.reset_after, MAX_UNREPORTED_WAIT_MS));
      } catch (error) {
        if (!(error instanceof ChannelError)) throw error;
        countFailure(error.message);
        await wait(
          error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failureCount),
          signal,
        );
      }
    }
  }

  /**
   * The URL at which to resume a session. After repeated failures, switches to Discord's main WebSocket URL, in case
   * the session's own URL is gone.
   */
  async function urlForResuming(currentSession: Session) {
    if (!failureCount || failureCount % FAILURES_BEFORE_REPORT !== 0) return currentSession.resumeURL;
    const gatewayInfo = await api.gateway.getBot().catch(() => undefined);
    session = { ...currentSession, resumeURL: gatewayInfo?.url ?? currentSession.resumeURL };
    return session.resumeURL;
  }

  function recordIdentify() {
    stateFile.state.identifies = bucketAfterIdentify(stateFile.state.identifies, Date.now());
    stateFile.save({ flush: true });
  }

  function handleEvent(event: GatewayDispatchPayload, latestSession: Session | undefined) {
    session = latestSession;
    onEvent(event, session);
    if (event.t !== 'READY' && event.t !== 'RESUMED') return;
    failureCount = 0;
    report({ state: 'connected' });
  }

  while (!signal.aborted) {
    const url = session ? await urlForResuming(session) : await urlForNewSession();
    const proxyUrl = url && proxyFor(url, proxy);
    const httpAgent = proxyUrl ? await proxyAgent(proxyUrl) : undefined;
    if (!url || signal.aborted) return;
    const handlers = { beforeIdentify: recordIdentify, onEvent: handleEvent };
    const disconnect = await runConnection({ url, token, agent: httpAgent, session, signal, ...handlers });
    if (signal.aborted) return;
    if (disconnect.next === 'stop') {
      return report({ state: 'refused', code: disconnect.code, reason: disconnect.reason });
    }
    if (disconnect.next === 'identify') session = undefined;
    countFailure(disconnect.reason);
    await wait(Math.max(MIN_RECONNECT_DELAY_MS, backoffMs(failureCount)), signal);
  }
}
