// Reads and writes two tables: `peers` has each service's latest boot id, and `seen` has the facts that were already
// handled.
import * as z from 'zod/v4';
import type { Capabilities } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../context.ts';
import { seal, sealedAs, unseal } from '../store/sealed.ts';
import { sqlOf } from '../store/sql.ts';
import { HOUR, REDELIVERY_MS } from '../time.ts';

const SealedReply = sealedAs(z.unknown());

const findPeer = (gw: Gateway, name: string) => sqlOf(gw).from('peers').get`WHERE name = ${name}`;

/** The boot id of the peer's latest process. */
export const bootIdOf = (gw: Gateway, peer: string) => findPeer(gw, peer)?.boot;

/** The channel's capabilities from its last hello. They are stored, so that orders can be written while it is down. */
export const capabilitiesOf = (gw: Gateway, channel: string): Partial<Capabilities> =>
  JSON.parse(findPeer(gw, channel)?.capabilities ?? '{}');

export function savePeer(gw: Gateway, name: string, boot: string, capabilities?: Capabilities) {
  sqlOf(gw).insert('peers', { name, boot, capabilities: JSON.stringify(capabilities) }, 'REPLACE');
}

/** Returns the reply that was stored when this fact was first handled, or undefined if the fact is new. */
export function storedReply(gw: Gateway, peer: string, factId: string) {
  const row = sqlOf(gw).from('seen').get`WHERE peer = ${peer} AND fact = ${factId}`;
  return row && (row.reply ? unseal(gw, SealedReply, row.reply) : {});
}

export function storeReply(gw: Gateway, peer: string, factId: string, reply: object) {
  const sealedReply = Object.keys(reply).length ? seal(gw, SealedReply, reply) : null;
  sqlOf(gw).insert('seen', { peer, fact: factId, at: Date.now(), reply: sealedReply });
}

/**
 * Replies can hold chat text, so they are erased after an hour. The ids of facts are kept longer, to detect redelivery.
 */
export function pruneHandledFacts(gw: Gateway) {
  const sql = sqlOf(gw);
  sql.run`DELETE FROM seen WHERE at < ${Date.now() - REDELIVERY_MS}`;
  sql.run`UPDATE seen SET reply = NULL WHERE reply IS NOT NULL AND at < ${Date.now() - HOUR}`;
}
