// One WebSocket connection to Discord: the login, heartbeats and events, until it ends.
// This uses `ws` directly because @discordjs/ws cannot connect through a proxy, and retries without backing off.
import type { Agent } from 'node:http';
import {
  GatewayCloseCodes as CloseCode,
  type GatewayDispatchPayload,
  type GatewayReceivePayload,
  type GatewaySendPayload,
  GatewayVersion,
  GatewayIntentBits as Intent,
  GatewayOpcodes as Opcode,
} from '@discordjs/core/http-only';
import { WebSocket } from 'ws';
import { messageOf } from '../../../shared/base/errors.ts';
import { NO_ANSWER } from '../../../shared/channel-kit/failure.ts';

/** How long to wait for each step of logging in: Discord's Hello message, and then its reply to the login. */
const LOGIN_STEP_TIMEOUT_MS = 20_000;
/** The events that the bot subscribes to. None is privileged, so the user need not enable any in Discord's portal. */
const INTENTS = Intent.Guilds | Intent.GuildMessages | Intent.DirectMessages;
const NORMAL_CLOSE_CODE = 1000;
const SESSION_ENDING_CODES = [
  NORMAL_CLOSE_CODE,
  CloseCode.NotAuthenticated,
  CloseCode.AlreadyAuthenticated,
  CloseCode.InvalidSeq,
  CloseCode.RateLimited,
];
/** The WebSocket close codes that make reconnecting pointless, each with the reason to show the user. */
const FATAL_CLOSE_REASONS: Record<number, string> = {
  [CloseCode.AuthenticationFailed]: 'Authentication failed',
  [CloseCode.InvalidShard]: 'Invalid shard',
  [CloseCode.ShardingRequired]: 'Sharding is required',
  [CloseCode.InvalidAPIVersion]: 'Used an invalid API version',
  [CloseCode.InvalidIntents]: 'Used invalid intents',
  [CloseCode.DisallowedIntents]: 'Used disallowed intents',
};

/** A Discord WebSocket session. After a disconnect, resuming it makes Discord replay the events after `sequence`. */
export interface Session {
  sessionId: string;
  resumeURL: string;
  sequence: number;
}

/** Why a connection ended, and what to do next: resume the session, start a new one, or give up. */
export type Disconnect =
  { next: 'resume' | 'identify'; reason: string } | { next: 'stop'; code: number; reason: string };

interface ConnectionOptions {
  url: string;
  token: string;
  agent?: Agent;
  /** The session to resume. Without one, the connection identifies, which starts a new session. */
  session?: Session;
  signal: AbortSignal;
  beforeIdentify(): void;
  /** Called for each event. `session` holds that event's sequence number, so a resume would start after the event. */
  onEvent(event: GatewayDispatchPayload, session: Session | undefined): void;
}

function disconnectForCloseCode(code: number): Disconnect {
  const fatalReason = FATAL_CLOSE_REASONS[code];
  if (fatalReason) return { next: 'stop', code, reason: fatalReason };
  return { next: SESSION_ENDING_CODES.includes(code) ? 'identify' : 'resume', reason: `closed with ${code}` };
}

/** Resolves when the connection has ended. */
export function runConnection({ url, token, agent, session, signal, beforeIdentify, onEvent }: ConnectionOptions) {
  return new Promise<Disconnect>((resolve) => {
    const socket = new WebSocket(`${url}?v=${GatewayVersion}&encoding=json`, { agent, perMessageDeflate: false });
    const send = (payload: GatewaySendPayload) => socket.send(JSON.stringify(payload));
    const sendHeartbeat = () => send({ op: Opcode.Heartbeat, d: session?.sequence ?? null });
    const onAbort = () => endConnection({ next: 'resume', reason: 'stopped' });
    const loginTimer = setTimeout(() => endConnection({ next: 'resume', reason: NO_ANSWER }), LOGIN_STEP_TIMEOUT_MS);
    let heartbeatTimer: NodeJS.Timeout | undefined;
    let isAwaitingAck = false;

    function endConnection(disconnect: Disconnect) {
      clearTimeout(loginTimer);
      clearTimeout(heartbeatTimer);
      signal.removeEventListener('abort', onAbort);
      socket.off('message', onMessage);
      // Drop the socket with no close handshake. A normal close would make Discord end the session, so that it could
      // not be resumed, and would hang on a dead connection.
      socket.terminate();
      resolve(disconnect);
    }

    function runHeartbeats(intervalMs: number) {
      if (isAwaitingAck) return endConnection({ next: 'resume', reason: NO_ANSWER });
      isAwaitingAck = true;
      sendHeartbeat();
      heartbeatTimer = setTimeout(runHeartbeats, intervalMs, intervalMs);
    }

    function logIn() {
      loginTimer.refresh();
      if (session) {
        return send({ op: Opcode.Resume, d: { token, session_id: session.sessionId, seq: session.sequence } });
      }
      beforeIdentify();
      const clientProperties = { os: process.platform, browser: 'caraka', device: 'caraka' };
      send({ op: Opcode.Identify, d: { token, intents: INTENTS, properties: clientProperties } });
    }

    function handleEvent(event: GatewayDispatchPayload) {
      clearTimeout(loginTimer);
      if (event.t === 'READY') {
        session = { sessionId: event.d.session_id, resumeURL: event.d.resume_gateway_url, sequence: event.s };
      } else if (session && event.s > session.sequence) {
        session = { ...session, sequence: event.s };
      }
      onEvent(event, session);
    }

    function handlePayload(payload: GatewayReceivePayload) {
      switch (payload.op) {
        case Opcode.Hello: {
          const intervalMs = payload.d.heartbeat_interval;
          // Discord asks for a random delay before the first heartbeat, to spread its load.
          heartbeatTimer = setTimeout(runHeartbeats, intervalMs * Math.random(), intervalMs);
          return logIn();
        }
        case Opcode.Dispatch:
          return handleEvent(payload);
        case Opcode.Heartbeat:
          return sendHeartbeat();
        case Opcode.HeartbeatAck:
          isAwaitingAck = false;
          return;
        case Opcode.Reconnect:
          return endConnection({ next: 'resume', reason: 'told to reconnect' });
        case Opcode.InvalidSession:
          return endConnection({ next: payload.d ? 'resume' : 'identify', reason: 'invalid session' });
      }
    }

    function onMessage(data: Buffer) {
      try {
        handlePayload(JSON.parse(`${data}`));
      } catch (error) {
        // Do not report a JSON error's message: it quotes the frame, which can hold chat text.
        endConnection({ next: 'resume', reason: error instanceof SyntaxError ? 'invalid-json' : messageOf(error) });
      }
    }

    socket.on('message', onMessage);
    socket.on('error', (error: NodeJS.ErrnoException) =>
      endConnection({ next: 'resume', reason: error.code ?? error.message }),
    );
    socket.on('close', (code) => endConnection(disconnectForCloseCode(code)));
    signal.addEventListener('abort', onAbort);
  });
}
