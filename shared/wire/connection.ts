// A peer's socket to the gateway. It proves the peer's key each time it connects, and signs and checks every frame.
import { Dealer } from 'zeromq';
import type { Home } from '../base/home.ts';
import { newId } from '../base/ids.ts';
import { type Codec, createCodec, packFrame } from './codec.ts';
import { findEnrolment } from './enrolment.ts';
import { Down, HEARTBEAT_MS, MAX_SILENT_HEARTBEATS, machineOfPeer, PROTOCOL, type Up } from './frames.ts';
import { type Knock, KnockAnswer, parseHandshake, type RefusalReason } from './handshake.ts';
import type { Of } from './values.ts';

export interface ConnectionOptions {
  home: Home;
  log: { error(message: string, fields: Record<string, unknown>): void };
  /** The name of the peer's enrolment. */
  peer: string;
  /** Called when the gateway will not talk to this peer. The peer tries again when it next connects. */
  onRefused?(why: RefusalReason): void;
}

interface ConnectionHandlers {
  describeSelf(): Omit<Of<Up, 'hello'>, 'type' | 'boot'>;
  onFrame(frame: Down): void;
  /** Called when the connection is lost. Nothing more arrives until the next `welcome`. */
  onLost(): void;
}

export function openConnection({ home, log, peer, onRefused }: ConnectionOptions, handlers: ConnectionHandlers) {
  const boot = newId();
  const isOnJoinedMachine = machineOfPeer(peer) !== undefined;
  const socket = new Dealer({ linger: 0, sendTimeout: 0, reconnectInterval: 10, reconnectMaxInterval: 100 });
  /** The nonce of the knock that waits for its challenge. */
  let knockNonce: string | undefined;
  let codec: Codec | undefined;
  let lastHeardAt = 0;

  /** Sends without blocking. A failure is ignored, since whatever matters is resent until it is answered. */
  function write(parts: Buffer[] | string) {
    if (!socket.closed) socket.send(parts).catch(() => {});
  }

  function send(body: Buffer) {
    if (codec) write(codec.sign(body));
  }

  const sendHello = () => send(packFrame({ type: 'hello', boot, ...handlers.describeSelf() }));

  function forgetKeys() {
    const hadKeys = codec !== undefined;
    codec = undefined;
    if (hadKeys) handlers.onLost();
  }

  function knock() {
    forgetKeys();
    knockNonce = newId();
    write(JSON.stringify({ type: 'knock', protocol: PROTOCOL, peer, boot, nonce: knockNonce } satisfies Knock));
  }

  function handleKnockAnswer(answer: KnockAnswer) {
    if (answer.type === 'refused') {
      forgetKeys();
      onRefused?.(answer.why);
    } else if (answer.type === 'reset') {
      if (codec) knock();
    } else if (answer.knock === knockNonce) {
      knockNonce = undefined;
      // Read the record only now, since the gateway writes it when one of its own services first knocks.
      const enrolment = findEnrolment(home, peer);
      if (!enrolment) return onRefused?.('not-enrolled');
      codec = createCodec(enrolment.secretKey, [answer.knock, answer.nonce], 'up');
      lastHeardAt = Date.now();
      sendHello();
    }
  }

  /** Uses the wall clock, because it is the one that runs on while a laptop sleeps. */
  function reconnectIfSilent() {
    if (!codec || Date.now() - lastHeardAt < MAX_SILENT_HEARTBEATS * HEARTBEAT_MS) return;
    forgetKeys();
    socket.disconnect(home.socket);
    socket.connect(home.socket);
  }

  function handleParts(parts: Buffer[]) {
    if (parts.length === 1) return handleKnockAnswer(parseHandshake(KnockAnswer, parts[0]));
    // A machine that has just woken must not act on old orders: the gateway may have taken them back since.
    if (isOnJoinedMachine) reconnectIfSilent();
    if (!codec) return;
    const frame = Down.parse(codec.open(parts));
    lastHeardAt = Date.now();
    if (frame.type === 'unknown') sendHello();
    else handlers.onFrame(frame);
  }

  async function receiveFrames() {
    for await (const parts of socket) {
      try {
        handleParts(parts);
      } catch (error) {
        log.error('frame dropped', { error });
      }
    }
  }

  function beat() {
    reconnectIfSilent();
    send(packFrame({ type: 'ping' }));
  }

  const heartbeat = isOnJoinedMachine ? setInterval(beat, HEARTBEAT_MS).unref() : undefined;
  socket.events.on('connect', knock);
  socket.events.on('disconnect', forgetKeys);
  socket.connect(home.socket);
  void receiveFrames();

  return {
    /** Signs and sends a body from `packFrame`, or drops it if there is no connection. */
    send,
    close() {
      clearInterval(heartbeat);
      socket.close();
    },
  };
}
