// The socket: hello, heartbeats, identify and resume. A session keeps its events while nobody is connected.
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { now } from '../../until.ts';
import { APP, BOT, GUILD, type World, wireUser } from './world.ts';

const PRIVILEGED = 2 | 256 | 32768;
const IDENTIFY_GAP_MS = 4900;
const HEARTBEAT_MS = 41_250;

interface Session {
  id: string;
  intents: number;
  events: string[];
  socket?: WebSocket;
}

interface Frame {
  op: number;
  d: { token: string; intents: number; properties?: object; session_id: string; seq: number };
}

export interface SocketOptions {
  token: string;
  latency: number;
  isDown(): boolean;
}

export function createSocket(server: Server, world: World, { token, latency, isDown }: SocketOptions) {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 4096 });
  const sessions = new Map<string, Session>();
  const logins: { t: number; kind: 'identify' | 'resume'; replayed?: number; intents?: number }[] = [];
  /** The sequence number in each heartbeat. */
  const heartbeats: unknown[] = [];
  const allowance = { total: 1000, remaining: 1000, reset_after: 86_400_000, max_concurrency: 1 };
  const silent = new WeakSet<WebSocket>();
  const url = () => world.links.http.replace('http', 'ws');
  let lastIdentifyAt = -Infinity;
  let heartbeatMs = HEARTBEAT_MS;

  const later = (act: () => void) => (latency ? setTimeout(act, latency / 2) : act());
  const write = (socket: WebSocket | undefined, frame: string | object) =>
    later(
      () => socket && !silent.has(socket) && socket.send(typeof frame === 'string' ? frame : JSON.stringify(frame)),
    );

  function tell(session: Session, t: string, d: object) {
    session.events.push(JSON.stringify({ op: 0, t, s: session.events.length + 1, d }));
    write(session.socket, session.events.at(-1) ?? '');
  }

  function identify(socket: WebSocket, { intents, properties }: Frame['d']) {
    logins.push({ t: now(), kind: 'identify', intents });
    if (!properties || !['os', 'browser', 'device'].every((field) => field in properties)) return socket.close(4002);
    if (intents & PRIVILEGED) return socket.close(4014);
    if (now() - lastIdentifyAt < IDENTIFY_GAP_MS) return write(socket, { op: 9, d: false });
    lastIdentifyAt = now();
    allowance.remaining--;
    const session = { id: world.nextId(), intents, events: [], socket };
    sessions.set(session.id, session);
    const guilds = [{ id: GUILD, unavailable: true }];
    const resuming = { session_id: session.id, resume_gateway_url: `${url()}/resume` };
    tell(session, 'READY', { v: 10, user: wireUser(BOT), application: { id: APP }, guilds, ...resuming });
    const channels = [...world.channels.values()].filter(({ type, parent }) => type !== 1 && !parent);
    const listed = channels.map((channel) => ({ ...world.wireChannel(channel), guild_id: undefined }));
    tell(session, 'GUILD_CREATE', { id: GUILD, name: 'Team', channels: listed, threads: world.activeThreads() });
  }

  function resume(socket: WebSocket, { session_id, seq }: Frame['d']) {
    const session = sessions.get(session_id);
    logins.push({ t: now(), kind: 'resume', replayed: session && session.events.length - seq });
    if (!session) return write(socket, { op: 9, d: false });
    if (!(seq <= session.events.length)) return socket.close(4007);
    session.socket?.terminate();
    session.socket = socket;
    for (const event of session.events.slice(seq)) write(socket, event);
    tell(session, 'RESUMED', {});
  }

  function serve(socket: WebSocket, query: URLSearchParams) {
    const own = () => [...sessions.values()].find((session) => session.socket === socket);
    if (query.get('v') !== '10' || query.get('encoding') !== 'json') return socket.close(4012);
    socket.on('error', () => {});
    socket.on('close', (code) => {
      const session = own();
      if (session) session.socket = undefined;
      if (session && (code === 1000 || code === 1001)) sessions.delete(session.id);
    });
    socket.on('message', (data) =>
      later(() => {
        const { op, d }: Frame = JSON.parse(`${data}`);
        if (op === 1) {
          heartbeats.push(d);
          return write(socket, { op: 11 });
        }
        if (op !== 2 && op !== 6) return socket.close(own() ? 4001 : 4003);
        if (own()) return socket.close(4005);
        if (d.token !== token) return socket.close(4004);
        (op === 2 ? identify : resume)(socket, d);
      }),
    );
    write(socket, { op: 10, d: { heartbeat_interval: heartbeatMs } });
  }

  server.on('upgrade', (request, stream, head) => {
    if (isDown()) return stream.destroy();
    const { searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
    sockets.handleUpgrade(request, stream, head, (socket) => serve(socket, searchParams));
  });

  return {
    url,
    logins,
    heartbeats,
    allowance,
    /** Sends a frame that is not an event, such as a request to reconnect, on each open connection. */
    send(frame: string | object) {
      for (const socket of sockets.clients) write(socket, frame);
    },
    /** Sends an event to every session that asked for its kind. Returns the time of sending. */
    dispatch(type: string, data: { guild_id?: string; [field: string]: unknown }) {
      const t = now();
      const needs = type.startsWith('MESSAGE_') ? (data.guild_id ? 512 : 4096) : type === 'INTERACTION_CREATE' ? 0 : 1;
      for (const session of sessions.values()) if (!needs || session.intents & needs) tell(session, type, data);
      return t;
    },
    /** Ends each connection: with a close code, or else as a broken network does. */
    drop(code?: number) {
      for (const socket of sockets.clients) code ? socket.close(code) : socket.terminate();
    },
    /** For the connections that are made from now on. */
    setHeartbeat(ms = HEARTBEAT_MS) {
      heartbeatMs = ms;
    },
    /** Nothing more arrives on the open connections, and they stay open: the laptop slept. */
    stall() {
      for (const socket of sockets.clients) silent.add(socket);
    },
    /** As after a long absence: no session can be resumed. */
    expireSessions() {
      sessions.clear();
      lastIdentifyAt = -Infinity;
    },
  };
}
export type Socket = ReturnType<typeof createSocket>;
