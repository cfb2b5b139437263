// The socket that brings events. The library speaks the protocol; this says when to connect and whether to resume.
import { type GatewayDispatchPayload, GatewayIntentBits as Intent } from '@discordjs/core/http-only';
import {
  CloseCodes,
  DefaultWebSocketManagerOptions,
  WebSocketShardEvents as Event,
  type FetchingStrategyOptions,
  type SessionInfo,
  WebSocketShard,
  WebSocketShardStatus,
} from '@discordjs/ws';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { proxyAgent, proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { backoffMs, wait } from '../../../shared/channel-kit/wait.ts';
import type { Client } from './client.ts';
import { afterIdentify, pauseBeforeIdentify } from './identifies.ts';
import type { Memory } from './memory.ts';
import { connectThrough } from './websocket.ts';

const LASTING_FAILURES = 5;
/** Another program with the same token may be using them up. */
const SPARE_IDENTIFIES = 20;
const WORTH_SAYING_MS = 10_000;

export type SocketState =
  | { state: 'connected' }
  | { state: 'unreachable'; reason: string }
  | { state: 'rationed'; until: number }
  | { state: 'refused'; code: number; reason: string };

interface Listener {
  memory: { kept: Pick<Memory['kept'], 'identifies' | 'session'>; save: Memory['save'] };
  signal: AbortSignal;
  /** `session` is where to resume once this event has been dealt with. */
  onEvent(event: GatewayDispatchPayload, session: SessionInfo | null): void;
  report(state: SocketState): void;
}

export async function openSocket({ api, token, proxy }: Client, { memory, signal, onEvent, report }: Listener) {
  let session = memory.kept.session ?? null;
  let failures = 0;
  let networkFailed = false;
  let closeCode = 0;
  const options = {
    ...DefaultWebSocketManagerOptions,
    token,
    intents: Intent.Guilds | Intent.GuildMessages | Intent.DirectMessages,
    shardCount: 1,
    handshakeTimeout: 15_000,
    helloTimeout: 20_000,
  } as unknown as FetchingStrategyOptions;

  function noteFailure(reason: string) {
    if (++failures >= LASTING_FAILURES) report({ state: 'unreachable', reason });
  }

  async function ration(ms: number) {
    if (ms > WORTH_SAYING_MS) report({ state: 'rationed', until: Date.now() + ms });
    if (ms) await wait(ms, signal);
  }

  async function awaitTurnToIdentify() {
    await ration(pauseBeforeIdentify(memory.kept.identifies, Date.now()));
    while (!signal.aborted) {
      try {
        const gatewayInformation = await api.gateway.getBot();
        Object.assign(options, { gatewayInformation });
        const { remaining, reset_after } = gatewayInformation.session_start_limit;
        if (remaining > SPARE_IDENTIFIES) return;
        await ration(Math.max(reset_after, WORTH_SAYING_MS));
      } catch (error) {
        if (!(error instanceof ChannelError)) throw error;
        noteFailure(error.message);
        await wait(error.failure.kind === 'rate-limited' ? error.failure.retryAfterMs : backoffMs(failures), signal);
      }
    }
  }

  /** Left to itself, the library tries twice a second for ever. */
  async function beforeConnecting() {
    if (failures > 1) await wait(backoffMs(failures), signal);
    if (session && failures && failures % LASTING_FAILURES === 0) {
      // If Discord answers here, it is the session's own address that is gone.
      const main = await api.gateway.getBot().catch(() => undefined);
      if (main) session = { ...session, resumeURL: main.url };
    }
    if (!session) await awaitTurnToIdentify();
    if (signal.aborted) await new Promise(() => {});
    const through = proxyFor(session?.resumeURL ?? options.gatewayInformation.url, proxy);
    connectThrough(through ? await proxyAgent(through) : undefined);
    networkFailed = false;
    return session;
  }

  const shard: WebSocketShard = new WebSocketShard(
    {
      options,
      retrieveSessionInfo: () => (shard.status === WebSocketShardStatus.Idle ? beforeConnecting() : session),
      updateSessionInfo(_, next) {
        // The library gives a session up when a connection fails, though Discord still holds its events.
        if (next || !networkFailed) session = next;
      },
      async waitForIdentify() {
        memory.kept.identifies = afterIdentify(memory.kept.identifies, Date.now());
        memory.save({ flush: true });
      },
    },
    0,
  );

  let reason = '';
  shard.on(Event.SocketError, (error: NodeJS.ErrnoException) => {
    networkFailed = true;
    reason = error.code ?? error.message;
  });
  shard.on(Event.Closed, (code) => {
    closeCode = code;
    if (!signal.aborted) noteFailure(networkFailed ? reason : `closed with ${code}`);
  });
  shard.on(Event.Error, ({ message }) => report({ state: 'refused', code: closeCode, reason: message }));
  shard.on(Event.Dispatch, (event) => {
    if (signal.aborted) return;
    onEvent(event, session && { ...session, sequence: event.s });
    if (event.t !== 'READY' && event.t !== 'RESUMED') return;
    failures = 0;
    report({ state: 'connected' });
  });
  // Any code but 1000 leaves the session for the next start to resume.
  signal.addEventListener('abort', () => void shard.destroy({ code: CloseCodes.Resuming }));
  // It rejects only on the error that was reported above.
  await shard.connect().catch(() => {});
}
