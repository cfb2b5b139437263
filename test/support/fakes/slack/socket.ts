// Socket Mode. Each envelope goes to one connection. An event that is not acknowledged is retried three times and then
// forgotten, and a tap or a slash command is never retried.
import { randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { now } from '../../until.ts';
import { APP, kindOf, type Message, TEAM, type World } from './world.ts';

export const ACK_DEADLINE_MS = 3000;

interface Delivery {
  type: 'events_api' | 'interactive' | 'slash_commands';
  payload: object;
  attempt: number;
  timer?: NodeJS.Timeout;
  onAck?(response: { text?: string }): void;
}

export interface SocketOptions {
  latency: number;
  /** The wait before each retry of an event, after its deadline has passed. */
  retryDelays: number[];
  isDown(): boolean;
}

export function createSocket(server: Server, world: World, { latency, retryDelays, isDown }: SocketOptions) {
  const sockets = new WebSocketServer({ noServer: true });
  const tickets = new Set<string>();
  const unacknowledged = new Set<Delivery>();
  const byEnvelopeId = new Map<string, Delivery>();
  let turn = 0;

  const afterHalfTrip = (act: () => void) => (latency ? void setTimeout(act, latency / 2) : act());
  const send = (socket: WebSocket, frame: object) => afterHalfTrip(() => socket.send(JSON.stringify(frame), () => {}));

  function settle(delivery: Delivery) {
    clearTimeout(delivery.timer);
    return unacknowledged.delete(delivery);
  }

  function attempt(delivery: Delivery) {
    const { type, payload } = delivery;
    const envelope_id = randomUUID();
    const isEvent = type === 'events_api';
    const retry = isEvent && { retry_attempt: delivery.attempt, retry_reason: delivery.attempt ? 'timeout' : '' };
    const open = [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN);
    const socket = world.app.isSocketModeOn ? open[turn++ % open.length] : undefined;
    if (socket) {
      byEnvelopeId.set(envelope_id, delivery);
      send(socket, { envelope_id, type, payload, accepts_response_payload: type === 'slash_commands', ...retry });
    }
    clearTimeout(delivery.timer);
    const delay = isEvent ? retryDelays[delivery.attempt++] : undefined;
    const next = () => (delay === undefined ? settle(delivery) : attempt(delivery));
    delivery.timer = setTimeout(next, ACK_DEADLINE_MS + (delay ?? 0)).unref();
  }

  /** Returns the time of sending. */
  function deliver(type: Delivery['type'], payload: object, onAck?: Delivery['onAck']) {
    const sentAt = now();
    const delivery = { type, payload, attempt: 0, onAck };
    unacknowledged.add(delivery);
    attempt(delivery);
    return sentAt;
  }

  function receiveAck(frame: string) {
    const { envelope_id, payload = {} } = JSON.parse(frame);
    const delivery = byEnvelopeId.get(envelope_id);
    byEnvelopeId.delete(envelope_id);
    if (!delivery) return;
    settle(delivery);
    // Slack would drop a late response, but no test may depend on how fast the machine is.
    delivery.onAck?.(payload);
  }

  server.on('upgrade', (request, stream, head) => {
    const ticket = new URL(request.url ?? '', 'http://127.0.0.1').searchParams.get('ticket') ?? '';
    if (isDown() || !tickets.delete(ticket)) return stream.destroy();
    sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => {}).on('message', (frame) => afterHalfTrip(() => receiveAck(`${frame}`)));
      send(socket, { type: 'hello', num_connections: sockets.clients.size, connection_info: { app_id: APP } });
    });
  });

  return {
    deliver,
    /** An address that can be connected to once. */
    issueUrl() {
      const ticket = randomUUID();
      tickets.add(ticket);
      return `${world.links.http.replace('http', 'ws')}/link/?ticket=${ticket}&app_id=${APP}`;
    },
    /** Sends a `message` event, if the app has asked for those of this conversation and may read them. */
    announce({ channel }: Message, fields: object) {
      const conversation = world.conversations.get(channel);
      const kind = conversation?.hasBot && kindOf(conversation);
      if (!kind || !world.events.has(`message.${kind}`) || !world.scopes.has(`${kind}:history`)) return;
      const event = { ...fields, channel, channel_type: kind.replace(/s$/, ''), event_ts: world.nextTs() };
      const ids = { team_id: TEAM, api_app_id: APP, event_id: world.nextId('Ev') };
      deliver('events_api', { type: 'event_callback', ...ids, event_time: Math.floor(Date.now() / 1000), event });
    },
    count: () => sockets.clients.size,
    /** The payloads that Slack still waits to have acknowledged. */
    unacknowledged: () => [...unacknowledged].map(({ payload }) => payload),
    /** Those of them that have been sent more than once. */
    retried: () => [...unacknowledged].filter(({ attempt }) => attempt > 1).map(({ payload }) => payload),
    /** As when the time for the next retry has come. */
    retryNow() {
      for (const delivery of unacknowledged) if (delivery.type === 'events_api') attempt(delivery);
    },
    /** As when five minutes have passed. */
    forget() {
      for (const delivery of unacknowledged) settle(delivery);
    },
    /** Asks the app to reconnect, as Slack does every few hours. */
    refresh() {
      for (const socket of sockets.clients) send(socket, { type: 'disconnect', reason: 'refresh_requested' });
    },
    drop() {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
export type Socket = ReturnType<typeof createSocket>;
