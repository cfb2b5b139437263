// Reads and writes the tables of grants: `grants`, `endedConfigGrants` and `heldGrants`.
import type { Config } from '../../../../../shared/config/schema.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import { grantsInConfig, listGrants } from '../../../../../shared/schema/grants.ts';
import type { NewRow } from '../../../../../shared/schema/rows.ts';
import type { Run } from '../../../core/runs/store.ts';
import { withSandboxOn } from '../../../core/workspaces/sandbox.ts';
import { slugsOf } from '../../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { inMemory } from '../../../kernel/context.ts';
import { sqlOf } from '../../../kernel/store/sql.ts';

const configGrantCache = inMemory(() => new WeakMap<Config, Grant[]>());

/** The grants that are written in the config, including those that were ended in the chat. */
function configGrants(gw: Gateway) {
  const cache = configGrantCache(gw);
  const grants = cache.get(gw.config) ?? grantsInConfig(gw.config.workspaces);
  cache.set(gw.config, grants);
  return grants;
}

const withConfigAndSandboxGrants = (gw: Gateway, stored: Grant[], slugs: string[]) =>
  listGrants(sqlOf(gw), {
    stored,
    inConfig: configGrants(gw).filter(({ workspace }) => slugs.includes(workspace)),
    sandboxed: withSandboxOn(gw, slugs),
  });

export const allGrants = (gw: Gateway) =>
  withConfigAndSandboxGrants(gw, sqlOf(gw).from('grants').all`ORDER BY rowid DESC`, slugsOf(gw.config.workspaces));

/** The workspace's grants. Those that belong to a session are included only for the given `session`. */
export const grantsIn = (gw: Gateway, slug: string, session?: string) =>
  withConfigAndSandboxGrants(
    gw,
    sqlOf(gw).from('grants').all`WHERE (session IS NULL OR session = ${session}) AND workspace = ${slug}`,
    [slug],
  );

/** The grants for the session, and for each of its tasks. */
export const grantsOfSession = (gw: Gateway, session: string) =>
  sqlOf(gw).from('grants').all`WHERE session = ${session}`;

export const findGrant = (gw: Gateway, id: string) => sqlOf(gw).from('grants').get`WHERE id = ${id}`;

export function insertGrant(gw: Gateway, row: NewRow<'grants'>) {
  sqlOf(gw).insert('grants', row);
}

export function deleteGrant(gw: Gateway, { id, term }: Grant) {
  if (term === 'config') sqlOf(gw).insert('endedConfigGrants', { id }, 'IGNORE');
  else sqlOf(gw).run`DELETE FROM grants WHERE id = ${id}`;
}

/**
 * Deletes the "ended in the chat" record of each grant that is no longer in the config, so that the grant applies
 * again if it is added back.
 */
export function pruneEndedConfigGrants(gw: Gateway) {
  const idsJson = JSON.stringify(configGrants(gw).map(({ id }) => id));
  sqlOf(gw).run`DELETE FROM endedConfigGrants WHERE id NOT IN (SELECT value FROM json_each(${idsJson}))`;
}

export function moveGrants(gw: Gateway, channel: string, from: string, to: string) {
  sqlOf(gw).update('grants', { channel, chat: from }, { chat: to });
}

/** Records that the agent of this run will use these grants without asking again. */
export function holdGrants(gw: Gateway, { session, workspace }: Run, grants: Grant[]) {
  for (const { id } of grants) sqlOf(gw).insert('heldGrants', { session, grantId: id, workspace }, 'IGNORE');
}

export const heldGrantIdsOf = (gw: Gateway, session: string) =>
  sqlOf(gw).texts`SELECT grantId FROM heldGrants WHERE session = ${session}`;

export const sessionsHoldingGrants = (gw: Gateway) => sqlOf(gw).texts`SELECT DISTINCT session FROM heldGrants`;

export const allHeldGrantIds = (gw: Gateway) => sqlOf(gw).texts`SELECT DISTINCT grantId FROM heldGrants`;

/** Marks the grants as revoked wherever an agent holds them, or only in one session, and returns those rows. */
export function markHeldGrantsRevoked(gw: Gateway, ids: string[], onlySession?: string) {
  const rows = sqlOf(gw).from('heldGrants').all`WHERE grantId IN (SELECT value FROM json_each(${JSON.stringify(ids)}))
    AND session = coalesce(${onlySession}, session)`;
  for (const { session, grantId } of rows) sqlOf(gw).update('heldGrants', { session, grantId }, { isRevoked: true });
  return rows;
}

export const holdsRevokedGrant = (gw: Gateway, workspace: string) =>
  sqlOf(gw).exists`SELECT 1 FROM heldGrants WHERE workspace = ${workspace} AND isRevoked`;

export function deleteHeldGrants(gw: Gateway, workspace: string) {
  sqlOf(gw).run`DELETE FROM heldGrants WHERE workspace = ${workspace}`;
}

/**
 * Returns the origin (such as `typed` or `forward`) of the session's latest task, ignoring turns that the agent began.
 */
export const originOfLastTask = (gw: Gateway, session: string) =>
  sqlOf(gw).from('runs', ['origin'])
    .get`WHERE session = ${session} AND startedAt AND origin != 'agent' ORDER BY startedAt DESC LIMIT 1`?.origin;

export const foundCodeIn = (gw: Gateway, workspace: string) =>
  sqlOf(gw).from('foundCode').all`WHERE workspace = ${workspace}`;

export function saveFoundCode(gw: Gateway, row: NewRow<'foundCode'>) {
  sqlOf(gw).insert('foundCode', row, 'REPLACE');
}
