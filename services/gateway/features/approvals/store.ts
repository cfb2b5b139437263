// Reads and writes two tables. `trust` holds the open windows and grants. `consents` records who agreed that an agent
// may act without asking, and in which session.
import type { NewRow, Row } from '../../../../shared/schema/rows.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';

/** A trust window, or a grant if `scope` is set. `channel` is null for a window that was opened from the terminal. */
export type Trust = Row<'trust'>;

export const allTrusts = (gw: Gateway) => sqlOf(gw).from('trust').all`ORDER BY expiresAt`;

export function insertTrust(gw: Gateway, row: NewRow<'trust'>) {
  sqlOf(gw).insert('trust', row);
}

export function deleteTrust(gw: Gateway, id: string) {
  sqlOf(gw).run`DELETE FROM trust WHERE id = ${id}`;
}

/** Where the last task that the session's agent was given came from. */
export const originOfLastTask = (gw: Gateway, session: string) =>
  sqlOf(gw).from('runs', ['origin'])
    .get`WHERE session = ${session} AND startedAt AND origin != 'agent' ORDER BY startedAt DESC LIMIT 1`?.origin;

export type Consent = Row<'consents'>;

export const allConsents = (gw: Gateway) => sqlOf(gw).from('consents').all``;

export const isConsentGiven = (gw: Gateway, { session, sender, agent }: Consent) =>
  sqlOf(gw).exists`SELECT 1 FROM consents WHERE session = ${session} AND sender = ${sender} AND agent = ${agent}`;

export function insertConsent(gw: Gateway, consent: Consent) {
  sqlOf(gw).insert('consents', consent, 'IGNORE');
}

export function deleteConsent(gw: Gateway, { session, sender, agent }: Consent) {
  sqlOf(gw).run`DELETE FROM consents WHERE session = ${session} AND sender = ${sender} AND agent = ${agent}`;
}
