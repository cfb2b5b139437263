// Reads and writes the `forks` table. A fork's key is used wherever a workspace's slug would be, which gives the fork
// its own queue and folder.
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

export type Fork = Row<'forks'>;

export const findFork = (gw: Gateway, key: string | undefined) => sqlOf(gw).from('forks').get`WHERE key = ${key}`;

export const forksOf = (gw: Gateway, workspace: string) => sqlOf(gw).from('forks').all`WHERE workspace = ${workspace}`;

export function insertFork(gw: Gateway, fork: Fork) {
  sqlOf(gw).insert('forks', fork);
}

export function updateFork(gw: Gateway, key: string, changes: Partial<Pick<Fork, 'state' | 'principal'>>) {
  sqlOf(gw).update('forks', { key }, changes);
}

export function deleteFork(gw: Gateway, key: string) {
  sqlOf(gw).run`DELETE FROM forks WHERE key = ${key}`;
}
