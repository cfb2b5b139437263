// The gateway in this process, on a database in memory, with the test in the place of the channel and the runner.
// It has no sockets and no timing, so it suits the gateway's rules. Delivery and crashes need the real processes.

import Database from 'better-sqlite3';
import { onTestFinished } from 'vitest';
import { CHANNELS } from '../../services/channels.ts';
import { FEATURES } from '../../services/gateway/features.ts';
import { startGateway, stopGateway } from '../../services/gateway/gateway.ts';
import { localPeerRoles } from '../../services/gateway/kernel/peers/enrolment.ts';
import { receiveFrame } from '../../services/gateway/kernel/peers/receive.ts';
import { newId } from '../../shared/base/ids.ts';
import { migrate } from '../../shared/schema/migrate.ts';
import { RUNNER } from '../../shared/wire/frames.ts';
import { createScrubber, loadConfig } from './config.ts';
import { makeHome } from './home.ts';

export const OPERATOR = '1001';
export const COLLEAGUE = '1002';
export const ROOM = { id: '-100', room: true };
const CHANNEL = 'channel-telegram';
const CAPABILITIES = { buttons: true, edit: true, rooms: true, liveThreadNames: false };

/** The role that a peer's enrolment would give it. */
const roleOf = (peer) =>
  localPeerRoles(CHANNELS).get(peer) ?? { machine: 'runner', control: 'control', mcp: 'mcp' }[peer.split('-')[0]];

/** The orders that the test settles by itself, and how. Any other stays open until `settle`. */
const USUAL_RESULTS = {
  send: () => ({ type: 'sent', message: newId() }),
  edit: ({ message }) => ({ type: 'sent', message }),
  inspect: () => ({ type: 'text', text: 'Ready.' }),
  ...Object.fromEntries(
    ['remove', 'warm', 'start', 'decide', 'answer', 'cancel', 'agent.end'].map((type) => [
      type,
      () => ({ type: 'done' }),
    ]),
  ),
};

/** `onDisk` is for measuring, where the cost of reading a file counts. */
export function openInProcess({ workspaces = ['shop'], config = {}, features = FEATURES, onDisk = false } = {}) {
  const home = makeHome();
  home.writeConfig({
    workspaces: workspaces.map((slug) => ({ slug, path: home.base, agent: 'scripted' })),
    telegram: { allowFrom: [OPERATOR, COLLEAGUE], allowChats: [ROOM.id] },
    limits: { messagesPerMinute: 600 },
    ...config,
  });
  const database = new Database(onDisk ? home.database : ':memory:');
  if (onDisk) database.pragma('journal_mode = WAL');
  migrate(database);
  const errors = [];
  const service = {
    name: 'gateway',
    home,
    channels: CHANNELS,
    config: loadConfig(home),
    log: { info() {}, warn() {}, error: (_what, { error }) => errors.push(error) },
    scrubber: createScrubber([]),
    report() {},
  };
  /** Every order so far, as `{ peer, id, attempt, ...order }`, with the order's own id as `request`. */
  const orders = [];
  const signals = [];
  const unsettled = [];
  const replies = new Map();
  /** The peers to which frames are sent but never arrive. */
  const deafPeers = new Set();
  /** The peers whose connection has ended, unknown to the gateway until it next sends to them. */
  const gonePeers = new Set();
  const transport = {
    disconnect() {},
    async send(peer, frame) {
      if (gonePeers.has(peer)) return 'gone';
      if (deafPeers.has(peer)) return 'sent';
      if (frame.type === 'reply') replies.set(frame.id, frame.reply);
      if (frame.type === 'signal') signals.push(frame.signal);
      if (frame.type !== 'order') return 'sent';
      const given = { ...frame.order, request: frame.order.id, peer, id: frame.id, attempt: frame.attempt };
      orders.push(given);
      if (USUAL_RESULTS[given.type]) unsettled.push(given);
      return 'sent';
    },
  };
  const gw = startGateway({ service, database, transport, masterKey: Buffer.alloc(43, 'k') }, features);

  function deliver(peer, frame) {
    receiveFrame(gw, peer, roleOf(peer), frame);
    const next = unsettled.shift();
    if (next) settle(next, USUAL_RESULTS[next.type](next));
  }
  /** Returns the reply, once every order that follows from the request has been given. */
  function say(peer, request, id = newId()) {
    deliver(peer, { type: 'request', id, request });
    return replies.get(id);
  }
  const settle = ({ peer, id, attempt }, result) => say(peer, { type: 'settled', order: id, attempt, result });
  const connect = (peer, boot = 'first', orders = []) =>
    deliver(peer, { type: 'hello', boot, capabilities: CAPABILITIES, orders });
  const ordersOf = (type) => orders.filter((order) => order.type === type);
  const messages = () => orders.filter(({ type }) => type === 'send' || type === 'edit');
  connect(CHANNEL);
  connect(RUNNER);

  return {
    gw,
    database,
    /** What handlers threw. */
    errors,
    say,
    settle,
    connect,
    orders,
    ordersOf,
    signals,
    deafPeers,
    gonePeers,
    deliver,
    signal: (signal) => deliver(RUNNER, { type: 'signal', signal }),
    fromRunner: (request, id) => say(RUNNER, request, id),
    /** Returns the markdown of what the gateway sent in answer. */
    write(text, { from = OPERATOR, chat = { id: from, room: false }, ...fields } = {}) {
      const before = messages().length;
      const sender = { id: from, name: from };
      say(CHANNEL, {
        type: 'message',
        chat,
        sender,
        threads: false,
        message: newId(),
        sentAt: Date.now(),
        text,
        ...fields,
      });
      return messages()
        .slice(before)
        .map((message) => message.text)
        .join('\n');
    },
    lastCard: () => messages().findLast(({ buttons }) => buttons?.length),
    tap(card, label, { from = OPERATOR, id } = {}) {
      const { data } = card.buttons.find((button) => button.label.includes(label));
      return say(CHANNEL, { type: 'tap', chat: card.to.chat, sender: { id: from, name: from }, data }, id);
    },
    close() {
      stopGateway(gw);
      database.close();
      home.remove();
    },
  };
}

/** For one test. */
export function startInProcess(options) {
  const gateway = openInProcess(options);
  onTestFinished(gateway.close);
  return gateway;
}
