// One WebSocket connection to Discord: the login, heartbeats and events, until it ends.
// This uses `ws` directly because @discordjs/ws cannot connect through a proxy, and retries without backing off.
import type { Agent } from 'node:http';
import {
  GatewayCloseCodes as Close,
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

/** How long Discord has to say hello, and then to answer the login. */
const LOGIN_STEP_MS = 20_000;
/** None of these is privileged, so no switch in the Developer Portal is needed. */
const INTENTS = Intent.Guilds | Intent.GuildMessages | Intent.DirectMessages;
const NORMAL_CLOSURE = 1000;
const ENDS_SESSION = [
  NORMAL_CLOSURE,
  Close.NotAuthenticated,
  Close.AlreadyAuthenticated,
  Close.InvalidSeq,
  Close.RateLimited,
];
/** The close codes after which another connection would be refused too. */
const FATAL: Record<number, string> = {
  [Close.AuthenticationFailed]: 'Authentication failed',
  [Close.InvalidShard]: 'Invalid shard',
  [Close.ShardingRequired]: 'Sharding is required',
  [Close.InvalidAPIVersion]: 'Used an invalid API version',
  [Close.InvalidIntents]: 'Used invalid intents',
  [Close.DisallowedIntents]: 'Used disallowed intents',
};

/** What Discord needs in order to replay the events after `sequence`. */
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
  /** `session` resumes after this event. */
  onEvent(event: GatewayDispatchPayload, session: Session | undefined): void;
}

function disconnectFor(code: number): Disconnect {
  const fatal = FATAL[code];
  if (fatal) return { next: 'stop', code, reason: fatal };
  return { next: ENDS_SESSION.includes(code) ? 'identify' : 'resume', reason: `closed with ${code}` };
}

/** Resolves when the connection has ended. */
export function runConnection({ url, token, agent, session, signal, beforeIdentify, onEvent }: ConnectionOptions) {
  return new Promise<Disconnect>((resolve) => {
    const socket = new WebSocket(`${url}?v=${GatewayVersion}&encoding=json`, { agent, perMessageDeflate: false });
    const send = (payload: GatewaySendPayload) => socket.send(JSON.stringify(payload));
    const sendHeartbeat = () => send({ op: Opcode.Heartbeat, d: session?.sequence ?? null });
    const onAbort = () => end({ next: 'resume', reason: 'stopped' });
    const loginTimer = setTimeout(() => end({ next: 'resume', reason: NO_ANSWER }), LOGIN_STEP_MS);
    let heartbeatTimer: NodeJS.Timeout | undefined;
    let awaitingAck = false;

    function end(disconnect: Disconnect) {
      clearTimeout(loginTimer);
      clearTimeout(heartbeatTimer);
      signal.removeEventListener('abort', onAbort);
      socket.off('message', onMessage);
      // A normal close would end the session, and a dead connection would never answer it.
      socket.terminate();
      resolve(disconnect);
    }

    function keepBeating(intervalMs: number) {
      if (awaitingAck) return end({ next: 'resume', reason: NO_ANSWER });
      awaitingAck = true;
      sendHeartbeat();
      heartbeatTimer = setTimeout(keepBeating, intervalMs, intervalMs);
    }

    function logIn() {
      loginTimer.refresh();
      if (session) {
        return send({ op: Opcode.Resume, d: { token, session_id: session.sessionId, seq: session.sequence } });
      }
      beforeIdentify();
      const properties = { os: process.platform, browser: 'caraka', device: 'caraka' };
      send({ op: Opcode.Identify, d: { token, intents: INTENTS, properties } });
    }

    function dispatch(event: GatewayDispatchPayload) {
      clearTimeout(loginTimer);
      if (event.t === 'READY') {
        session = { sessionId: event.d.session_id, resumeURL: event.d.resume_gateway_url, sequence: event.s };
      } else if (session && event.s > session.sequence) {
        session = { ...session, sequence: event.s };
      }
      onEvent(event, session);
    }

    function receive(payload: GatewayReceivePayload) {
      switch (payload.op) {
        case Opcode.Hello: {
          const intervalMs = payload.d.heartbeat_interval;
          // Discord asks for a random delay before the first heartbeat, to spread its load.
          heartbeatTimer = setTimeout(keepBeating, intervalMs * Math.random(), intervalMs);
          return logIn();
        }
        case Opcode.Dispatch:
          return dispatch(payload);
        case Opcode.Heartbeat:
          return sendHeartbeat();
        case Opcode.HeartbeatAck:
          awaitingAck = false;
          return;
        case Opcode.Reconnect:
          return end({ next: 'resume', reason: 'told to reconnect' });
        case Opcode.InvalidSession:
          return end({ next: payload.d ? 'resume' : 'identify', reason: 'invalid session' });
      }
    }

    function onMessage(data: Buffer) {
      try {
        receive(JSON.parse(`${data}`));
      } catch (error) {
        // A parser's message would quote the frame, which can hold chat text.
        end({ next: 'resume', reason: error instanceof SyntaxError ? 'invalid-json' : messageOf(error) });
      }
    }

    socket.on('message', onMessage);
    socket.on('error', (error: NodeJS.ErrnoException) => end({ next: 'resume', reason: error.code ?? error.message }));
    socket.on('close', (code) => end(disconnectFor(code)));
    signal.addEventListener('abort', onAbort);
  });
}
