// The gateway's ZeroMQ socket, to which every peer connects. A connection speaks for a peer only once it has signed a
// frame with that peer's key. Its routing id means nothing, since a peer can choose that.

import { Router } from 'zeromq';
import { messageOf } from '../../../../shared/base/errors.ts';
import { newId } from '../../../../shared/base/ids.ts';
import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { type Codec, createCodec, packFrame } from '../../../../shared/wire/codec.ts';
import { isService, type Role } from '../../../../shared/wire/define.ts';
import { MAX_FRAME_BYTES, PROTOCOL, Up } from '../../../../shared/wire/frames.ts';
import { Knock, type KnockAnswer, parseHandshake, type RefusalReason } from '../../../../shared/wire/handshake.ts';
import type { Transport } from '../internals.ts';
import { enrolmentFor } from './enrolment.ts';

/** ZeroMQ does not say when a connection ends, so the oldest are forgotten. One that is still open knocks again. */
const MAX_FORGETTABLE_CONNECTIONS = 500;

interface Connection {
  routingId: string;
  peer: string;
  role: Role;
  codec: Codec;
  /** A connection is `replaced` once a newer one has proved the same peer's key. */
  state: 'challenged' | 'proved' | 'replaced';
}

/** What arrived on the socket: a frame from a peer that has proved its key, or why something was dropped. */
type Arrival = { peer: string; role: Role; frame: Up } | { peer: string; dropped: string };

export async function bindSocket(service: Service) {
  const { home } = service;
  const router = new Router({ mandatory: true, sendTimeout: 0, linger: 0, maxMessageSize: MAX_FRAME_BYTES });
  await router.bind(home.socket);
  // Bind again if the socket's file is deleted. Use `bindSync`, because sends fail while an async bind is pending.
  const stopWatchingSocketFile = restoreIfDeleted(home, {
    path: home.socketFile,
    restore: () => router.bindSync(home.socket),
  });
  const byRoutingId = new Map<string, Connection>();
  const provedByPeer = new Map<string, Connection>();
  /** Every connection but each service's current one, oldest first. */
  const forgettable = new Set<Connection>();

  const write = (routingId: string, parts: (Buffer | string)[]) =>
    router.send([Buffer.from(routingId, 'hex'), ...parts]);

  function answer(routingId: string, message: KnockAnswer) {
    write(routingId, [JSON.stringify(message)]).catch(() => {});
  }

  function forget(connection: Connection | undefined) {
    if (!connection) return;
    byRoutingId.delete(connection.routingId);
    forgettable.delete(connection);
    if (connection.state === 'proved') provedByPeer.delete(connection.peer);
  }

  function refuse(routingId: string, peer: string, why: RefusalReason): Arrival {
    answer(routingId, { type: 'refused', why });
    return { peer, dropped: why };
  }

  function receiveKnock(routingId: string, { protocol, peer, boot, nonce: knock }: Knock) {
    forget(byRoutingId.get(routingId));
    if (protocol !== PROTOCOL) return refuse(routingId, peer, protocol > PROTOCOL ? 'gateway-older' : 'gateway-newer');
    const enrolment = enrolmentFor(service, peer);
    if (!enrolment) return refuse(routingId, peer, 'not-enrolled');
    const { role, secretKey } = enrolment;
    const nonce = newId();
    const connection: Connection = {
      routingId,
      // Several `caraka` commands can be connected at once, so each is a peer of its own.
      peer: isService(role) ? peer : `${peer}-${boot}`,
      role,
      codec: createCodec(secretKey, [knock, nonce], 'down'),
      state: 'challenged',
    };
    byRoutingId.set(routingId, connection);
    forgettable.add(connection);
    if (forgettable.size > MAX_FORGETTABLE_CONNECTIONS) forget(forgettable.values().next().value);
    answer(routingId, { type: 'challenge', knock, nonce });
  }

  function markProved(connection: Connection) {
    const earlierConnection = provedByPeer.get(connection.peer);
    if (earlierConnection) {
      earlierConnection.state = 'replaced';
      forgettable.add(earlierConnection);
    }
    connection.state = 'proved';
    provedByPeer.set(connection.peer, connection);
    if (isService(connection.role)) forgettable.delete(connection);
  }

  function receiveSigned(connection: Connection, parts: Buffer[]): Arrival | undefined {
    // What a peer's previous process left unread must not be taken for the words of the new one.
    if (connection.state === 'replaced') return;
    const frame = Up.parse(connection.codec.open(parts));
    if (connection.state === 'challenged') markProved(connection);
    return { peer: connection.peer, role: connection.role, frame };
  }

  function receive(routingId: string, parts: Buffer[]): Arrival | undefined {
    const connection = byRoutingId.get(routingId);
    try {
      if (parts.length === 1) return receiveKnock(routingId, parseHandshake(Knock, parts[0]));
      if (connection) return receiveSigned(connection, parts);
      answer(routingId, { type: 'reset' });
    } catch (error) {
      return { peer: connection?.peer ?? 'unknown', dropped: messageOf(error).slice(0, 200) };
    }
  }

  const send: Transport['send'] = async (peer, frame) => {
    const connection = provedByPeer.get(peer);
    if (!connection) return 'gone';
    try {
      await write(connection.routingId, connection.codec.sign(packFrame(frame)));
      return 'sent';
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? 'busy' : 'gone';
    }
  };

  return {
    send,
    disconnect(peer: string) {
      for (const connection of byRoutingId.values()) {
        if (connection.peer !== peer) continue;
        forget(connection);
        answer(connection.routingId, { type: 'reset' });
      }
    },
    async *arrivals() {
      for await (const [routingId, ...parts] of router) {
        const arrival = routingId && receive(routingId.toString('hex'), parts);
        if (arrival) yield arrival;
      }
    },
    close() {
      stopWatchingSocketFile();
      router.close();
    },
  };
}
export type Socket = Awaited<ReturnType<typeof bindSocket>>;
