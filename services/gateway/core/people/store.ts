// Reads and writes the `unconfirmedAccounts` table. A row outlives its person's removal, so that adding the id again
// does not let a changed key in.
import type { Account } from '../../../../shared/config/people.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export type UnconfirmedAccount = Row<'unconfirmedAccounts'>;

export const findUnconfirmed = (gw: Gateway, { channel, id }: Account) =>
  sqlOf(gw).from('unconfirmedAccounts').get`WHERE channel = ${channel} AND id = ${id}`;

export const isUnconfirmed = (gw: Gateway, channel: string, id: string | undefined) =>
  id !== undefined && findUnconfirmed(gw, { channel, id }) !== undefined;

export function saveUnconfirmed(gw: Gateway, account: UnconfirmedAccount) {
  sqlOf(gw).insert('unconfirmedAccounts', account, 'REPLACE');
}

export function deleteUnconfirmed(gw: Gateway, { channel, id }: Account) {
  sqlOf(gw).run`DELETE FROM unconfirmedAccounts WHERE channel = ${channel} AND id = ${id}`;
}
