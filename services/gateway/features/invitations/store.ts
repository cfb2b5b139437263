// Reads and writes the `invitations` table. A row is `open`, then `claimed`, then `confirmed`, and is deleted once its
// person is served or turned down.
import { newId } from '../../../../shared/base/ids.ts';
import { Addition, type Invitee } from '../../../../shared/config/additions.ts';
import { inviteeOf } from '../../../../shared/schema/invitations.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { hashCode } from './signing.ts';

export type Invitation = Row<'invitations'>;

/** What a claimed or confirmed invitation adds to the config. */
export const additionOf = (row: Invitation) =>
  Addition.parse({ ...inviteeOf(row), channel: row.channel, id: row.claimant });

export const allInvitations = (gw: Gateway) => sqlOf(gw).from('invitations').all`ORDER BY expiresAt`;

export const confirmedInvitations = (gw: Gateway) =>
  sqlOf(gw).from('invitations').all`WHERE state = 'confirmed' AND expiresAt > ${Date.now()}`;

export const findInvitation = (gw: Gateway, id: string) => sqlOf(gw).from('invitations').get`WHERE id = ${id}`;

export const findOpenInvitation = (gw: Gateway, code: string) =>
  sqlOf(gw).from('invitations').get`WHERE code = ${hashCode(gw, code)} AND expiresAt > ${Date.now()}`;

export function insertInvitation(gw: Gateway, { name, role, workspaces }: Invitee, code: string, expiresAt: number) {
  const id = newId();
  sqlOf(gw).run`INSERT INTO invitations (id, name, role, workspaces, state, code, expiresAt)
    VALUES (${id}, ${name}, ${role ?? null}, ${workspaces ? JSON.stringify(workspaces) : null}, 'open', ${hashCode(gw, code)}, ${expiresAt})`;
  return id;
}

/** Spends the code, and records who sent it and which card asks about them. */
export function markClaimed(gw: Gateway, id: string, addition: Addition, choice: string, expiresAt: number) {
  sqlOf(gw).run`UPDATE invitations SET state = 'claimed', code = NULL, channel = ${addition.channel},
    claimant = ${addition.id}, choice = ${choice}, expiresAt = ${expiresAt} WHERE id = ${id}`;
}

export function markConfirmed(gw: Gateway, id: string, expiresAt: number) {
  sqlOf(gw).run`UPDATE invitations SET state = 'confirmed', expiresAt = ${expiresAt} WHERE id = ${id}`;
}

export function deleteInvitation(gw: Gateway, id: string) {
  sqlOf(gw).run`DELETE FROM invitations WHERE id = ${id}`;
}

/** Deletes what has expired. A claimed invitation ends with its card. */
export function pruneInvitations(gw: Gateway) {
  sqlOf(gw).run`DELETE FROM invitations WHERE state != 'claimed' AND expiresAt <= ${Date.now()}`;
}
