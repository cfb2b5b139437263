// A grant is anything that lets work through with no card. The gateway and the dashboard both get their list of grants
// from here, so they cannot disagree.
import { sha256 } from '../base/ids.ts';
import { resolveAllowedFolder } from '../config/allow.ts';
import type { Workspace } from '../config/schema.ts';
import type { Row } from './rows.ts';
import type { Sql } from './sql.ts';

type RequiredGrantColumn = 'id' | 'workspace' | 'term' | 'scope' | 'value';

/** A row of `grants`, or a grant that has no row: a workspace's sandbox, or an entry of `allow` in the config. */
export interface Grant
  extends Pick<Row<'grants'>, RequiredGrantColumn>,
    Partial<Omit<Row<'grants'>, RequiredGrantColumn>> {
  /** True for a lasting grant while its workspace is locked. */
  isSuspended?: boolean;
}

/** What a grant lets through. */
export type Coverage = Pick<Grant, 'scope' | 'value' | 'label'>;

export const isLasting = ({ term }: Grant) => term === 'lasting' || term === 'config';

export const hasExpired = ({ expiresAt }: Grant, now: number) => (expiresAt ?? Infinity) <= now;

/** Builds a grant that is not stored in the database. Its id is a hash of what it covers, so it survives a restart. */
function grantWithoutRow(workspace: string, term: Grant['term'], scope: Grant['scope'], value = ''): Grant {
  return { id: sha256(JSON.stringify([workspace, scope, value])).slice(0, 12), workspace, term, scope, value };
}

/** The grants that are written under `allow` in the config. It reads the disk, to resolve links in their folders. */
export function grantsInConfig(workspaces: Workspace[]) {
  const workspacePaths = workspaces.map(({ path }) => path);
  return workspaces.flatMap(({ slug, allow, machine }) => {
    if (!allow) return [];
    const grantsFor = (scope: Grant['scope'], values: string[]) =>
      [...new Set(values)].map((value) => grantWithoutRow(slug, 'config', scope, value));
    const folders = allow.folders.map((folder) => (machine ? folder : resolveAllowedFolder(folder, workspacePaths)));
    return [
      ...grantsFor('command', allow.commands),
      ...grantsFor('host', allow.hosts),
      ...grantsFor('tool', allow.tools),
      ...grantsFor('folder', folders),
    ];
  });
}

interface GrantSources {
  /** Rows of the `grants` table. */
  stored: Grant[];
  inConfig: Grant[];
  /** The slugs of the workspaces whose sandbox is on. */
  sandboxed: string[];
}

/**
 * Lists all grants: stored, from the config, and from sandboxes that are on. Lasting grants come last. Config grants
 * that were ended in the chat are left out.
 */
export function listGrants(db: Sql, { stored, inConfig, sandboxed }: GrantSources): Grant[] {
  const endedIds = db.texts`SELECT id FROM endedConfigGrants`;
  const lockedSlugs = db.texts`SELECT workspace FROM locks`;
  const lastingGrants = [
    ...sandboxed.map((slug) => grantWithoutRow(slug, 'lasting', 'sandbox')),
    ...stored.filter(isLasting),
    ...inConfig.filter(({ id }) => !endedIds.includes(id)),
  ];
  return [
    ...stored.filter((grant) => !isLasting(grant)),
    ...lastingGrants.map((grant) => ({ ...grant, isSuspended: lockedSlugs.includes(grant.workspace) })),
  ];
}

/** The name of the setting that makes the gateway lock every workspace as it starts. Restoring a backup can set it. */
export const LOCK_AT_START_SETTING = 'lockAtStart';
