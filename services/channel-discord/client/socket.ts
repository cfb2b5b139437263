// Stays connected to Discord's events: decides when to connect, and whether to resume a session or start a new one.
import type { GatewayDispatchPayload } from '@discordjs/core/http-only';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { proxyAgent, proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { backoffMs, wait } from '../../../shared/channel-kit/wait.ts';
import type { Client } from './client.ts';
import { runConnection, type Session } from './connection.ts';
import { afterIdentify, type Identifies, pauseBeforeIdentify } from './identify-limit.ts';

const FAILURES_BEFORE_REPORT = 5;
const MIN_RECONNECT_MS = 500;
/** This many of the day's identifies are left unused, because another program may have the same token. */
const SPARE_IDENTIFIES = 20;
/** A longer wait for an identify is reported to the user. */
const REPORTED_WAIT_MS = 10_000;

export type SocketState =
  | { state: 'connected' }
  | { state: 'unreachable'; reason: string }
  | { state: 'rationed'; until: number }
  | { state: 'refused'; code: number; reason: string };

interface Listener {
  stateFile: {
    state: { identifies: Identifies; session?: Session | null };
    save(options: { flush: boolean }): void;
  };
  signal: AbortSignal;
  /** `session` is where to resume once this event has been handled. */
  onEvent(event: GatewayDispatchPayload, session: Session | undefined): void;
  report(state: SocketState): void;
}

/** Runs until `signal` aborts or Discord refuses the bot for good. */
export async function stayConnected({ api, token, proxy }: Client, { stateFile, signal, onEvent, report }: Listener) {
  let session = stateFile.state.session ?? undefined;
  let failures = 0;

  function countFailure(reason: string) {
    failures++;
    if (failures >= FAILURES_BEFORE_REPORT) report({ state: 'unreachable', reason });
  }

  async function delayIdentify(ms: number) {
    if (ms > REPORTED_WAIT_MS) report({ state: 'rationed', until: Date.now() + ms });
    if (ms) await wait(ms, signal);
  }

  /** Waits until an identify is allowed. Resolves to undefined if `signal` aborts first. */
  async function urlForNewSession() {
    await delayIdentify(pauseBeforeIdentify(stateFile.state.identifies, Date.now()));
    while (!signal.aborted) {
      try {
        const { url, session_start_limit: limit } = await api.gateway.getBot();
        if (limit.remaining > SPARE_IDENTIFIES) return url;
        await delayIdentify(Math.max(limit.reset_after, REPORTED_WAIT_MS));
      } catch (error) {
        if (!(error instanceof ChannelError)) throw error;
        countFailure(error.message);
        await wait(error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failures), signal);
      }
    }
  }

  /** If resuming keeps failing while the REST API answers, the session's own URL is gone, and the main one is used. */
  async function urlForResuming(current: Session) {
    if (!failures || failures % FAILURES_BEFORE_REPORT !== 0) return current.resumeURL;
    const main = await api.gateway.getBot().catch(() => undefined);
    session = { ...current, resumeURL: main?.url ?? current.resumeURL };
    return session.resumeURL;
  }

  function recordIdentify() {
    stateFile.state.identifies = afterIdentify(stateFile.state.identifies, Date.now());
    stateFile.save({ flush: true });
  }

  function receive(event: GatewayDispatchPayload, latest: Session | undefined) {
    session = latest;
    onEvent(event, session);
    if (event.t !== 'READY' && event.t !== 'RESUMED') return;
    failures = 0;
    report({ state: 'connected' });
  }

  while (!signal.aborted) {
    const url = session ? await urlForResuming(session) : await urlForNewSession();
    const proxyUrl = url && proxyFor(url, proxy);
    const agent = proxyUrl ? await proxyAgent(proxyUrl) : undefined;
    if (!url || signal.aborted) return;
    const handlers = { beforeIdentify: recordIdentify, onEvent: receive };
    const disconnect = await runConnection({ url, token, agent, session, signal, ...handlers });
    if (signal.aborted) return;
    if (disconnect.next === 'stop') {
      return report({ state: 'refused', code: disconnect.code, reason: disconnect.reason });
    }
    if (disconnect.next === 'identify') session = undefined;
    countFailure(disconnect.reason);
    await wait(Math.max(MIN_RECONNECT_MS, backoffMs(failures)), signal);
  }
}
