// Writes orders, in the transaction that caused them. dispatch.ts sends them and settle.ts takes their results.

import { newId } from '../../../shared/ids.ts';
import { withoutCardMark } from '../../../shared/markdown/mark.ts';
import { runTexts } from '../../../shared/texts/runs.ts';
import type { Address, ChannelOrder } from '../../../shared/wire/channel.ts';
import type { Order, Result } from '../../../shared/wire/frames.ts';
import type { RunnerOrder } from '../../../shared/wire/runner.ts';
import type { Of } from '../../../shared/wire/values.ts';
import type { Gateway } from '../gateway.ts';
import type { Incoming } from '../intake/message.ts';
import { bootOf, RUNNER } from '../peers/peers.ts';

/** Where a message goes. With `session`, its thread is looked up when it is sent. */
export interface Place extends Address {
  channel: string;
  session?: string;
}

/** What an order's result will be needed for. */
export interface Context {
  place?: Place;
  run?: string;
  /** The choice whose chat message this order sends or edits. */
  card?: string;
  /** The command that the result answers. */
  message?: Incoming;
}

export interface Content<Type extends Order['type'] = Order['type']> extends Context {
  order: Of<Order, Type>;
}

export interface OutboxRow {
  id: string;
  peer: string;
  content: Buffer;
  partsSent: number;
}

/** The starts of which no copy can have reached a runner. After a restart, nothing is known of the earlier ones. */
export const neverLeft = new Set<string>();

/** The place that a row's columns name. */
export const placeIn = (row: { channel: string; chat: string; room: number | null; thread: string | null }): Place => ({
  channel: row.channel,
  chat: { id: row.chat, room: Boolean(row.room) },
  thread: row.thread ?? undefined,
});

export const addressOf = ({ chat, thread }: Address): Address => ({ chat, thread });

/** Drops whatever else the object holds, such as a whole message. */
const justPlace = (place: Place): Place => ({ ...addressOf(place), channel: place.channel, session: place.session });

function write(gw: Gateway, peer: string, content: Content, route: { lane?: string; boot?: string; chat?: string }) {
  const id = newId();
  if (content.order.type === 'start') neverLeft.add(id);
  const sealed = gw.vault.seal({ ...content, place: content.place && justPlace(content.place) });
  gw.db.run`INSERT INTO outbox (id, peer, lane, boot, chat, content, createdAt)
    VALUES (${id}, ${peer}, ${route.lane ?? id}, ${route.boot}, ${route.chat}, ${sealed}, ${Date.now()})`;
}

/** Goes out after everything written earlier to the same conversation. */
export function orderInTurn(gw: Gateway, place: Place, order: ChannelOrder, context: Context = {}) {
  const lane = place.session ?? `${place.channel} ${place.chat.id} ${place.thread ?? ''}`;
  write(gw, place.channel, { ...context, place, order }, { lane, chat: place.chat.id });
}

/** Waits for no message. Of the orders in one `lane`, those that have not left yet give way to the newest. */
export function orderAside(
  gw: Gateway,
  place: Place,
  order: ChannelOrder,
  { lane, run }: { lane?: string; run?: string } = {},
) {
  gw.db.run`DELETE FROM outbox WHERE lane = ${lane} AND message IS NULL
    AND seq > (SELECT min(seq) FROM outbox WHERE lane = ${lane} AND message IS NULL)`;
  write(gw, place.channel, { place, order, run }, { lane });
}

/** For this boot of the runner only: the next one must never act on it. */
export function orderRunner(gw: Gateway, order: RunnerOrder, context: Context = {}) {
  write(gw, RUNNER, { ...context, order }, { boot: bootOf(gw, RUNNER) ?? '' });
}

/** For whichever runner comes next, since it is safe to do twice. */
export function orderJob(gw: Gateway, order: RunnerOrder, context: Context) {
  write(gw, RUNNER, { ...context, order }, { chat: context.place?.chat.id });
}

type Message = Omit<Of<ChannelOrder, 'send'>, 'type' | 'to'>;

export function send(gw: Gateway, place: Place, message: Message, context?: Context) {
  const text = gw.scrub(context?.card ? message.text : withoutCardMark(message.text));
  orderInTurn(gw, place, { ...message, type: 'send', to: addressOf(place), text }, context);
}

export const notify = (gw: Gateway, place: Place, text: string) => send(gw, place, { kind: 'notice', text });

/** What the chat is told of an order that did not bring what was asked. */
export const reasonOf = (gw: Gateway, result: Result) =>
  (result.type === 'failed' && result.text) || runTexts[gw.language].seeLogs;
