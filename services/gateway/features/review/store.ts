// Reads and writes two tables: `signIns` has the page's sign-ins and links, and `roomVisits` who was seen in which room.
import type { Account } from '../../../../shared/config/people.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { DAY } from '../../kernel/time.ts';

export type SignIn = Row<'signIns'>;

export const findByProof = (gw: Gateway, proof: string) => sqlOf(gw).from('signIns').get`WHERE proof = ${proof}`;

export const findByToken = (gw: Gateway, token: string) => sqlOf(gw).from('signIns').get`WHERE token = ${token}`;

/** The sign-ins, and the links that can still be opened. */
export const liveSignIns = (gw: Gateway) => sqlOf(gw).from('signIns').all`WHERE expiresAt > ${Date.now()}`;

export const hasUnusedLink = (gw: Gateway, { channel, account }: Pick<SignIn, 'channel' | 'account'>) =>
  sqlOf(gw).exists`SELECT 1 FROM signIns
    WHERE channel = ${channel} AND account = ${account} AND token IS NULL AND expiresAt > ${Date.now()}`;

export function saveSignIn(gw: Gateway, signIn: SignIn) {
  sqlOf(gw).insert('signIns', signIn, 'REPLACE');
}

export function endSignIn(gw: Gateway, { proof }: SignIn) {
  sqlOf(gw).update('signIns', { proof }, { expiresAt: 0 });
}

export function saveRoomVisit(gw: Gateway, visit: Row<'roomVisits'>) {
  sqlOf(gw).insert('roomVisits', visit, 'REPLACE');
}

export const hasVisitedRoom = (gw: Gateway, { channel, id }: Account, room: string) =>
  sqlOf(gw).exists`SELECT 1 FROM roomVisits
    WHERE channel = ${channel} AND account = ${id} AND room = ${room} AND expiresAt > ${Date.now()}`;

export const lastAuditId = (gw: Gateway) => sqlOf(gw).count`SELECT max(id) FROM audit`;

export function pruneSignIns(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM signIns WHERE createdAt < ${Date.now() - DAY}`;
  sqlOf(gw).run`DELETE FROM roomVisits WHERE expiresAt < ${Date.now()}`;
}
