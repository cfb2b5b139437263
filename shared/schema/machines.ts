// Adds the workspaces of joined machines to a config. The gateway and the dashboard both use this, so they agree.
import { posix } from 'node:path';
import { isInFolder } from '../base/paths.ts';
import { machineWorkspacesIn } from '../config/machines.ts';
import type { Config, Workspace } from '../config/schema.ts';
import { Announcement } from '../wire/machines.ts';
import type { Row } from './rows.ts';
import type { Sql } from './sql.ts';

export const announcementOf = (row: Row<'machines'> | undefined) =>
  row?.announcement ? Announcement.parse(JSON.parse(row.announcement)) : undefined;

/**
 * Whose a slug is: the config decides, and else whichever machine claimed it first. `machine` is null for the gateway's
 * own. Returns undefined for a free slug.
 */
export function ownerOfSlug(db: Sql, config: Config, slug: string): { machine: string | null } | undefined {
  const hasSlug = (workspace: { slug: string }) => workspace.slug.toLowerCase() === slug.toLowerCase();
  if (config.workspaces.some((workspace) => !workspace.machine && hasSlug(workspace))) return { machine: null };
  return machineWorkspacesIn(config).find(hasSlug) ?? db.from('claimedSlugs').get`WHERE slug = ${slug}`;
}

/** Resolves `~` as the machine would. As on the gateway's own machine, a folder that holds the whole home is left out. */
const foldersOn = (folders: string[], homeFolder: string) =>
  folders
    .map((folder) => posix.resolve(folder.replace(/^~(?=\/)/, () => homeFolder)))
    .filter((folder) => !isInFolder(homeFolder, folder));

function workspacesOfMachine(db: Sql, config: Config, row: Row<'machines'>): Workspace[] {
  const { name: machine } = row;
  const { workspaces = [], homeFolder = '' } = announcementOf(row) ?? {};
  const rightsBySlug = new Map(machineWorkspacesIn(config).map((rights) => [rights.slug.toLowerCase(), rights]));
  return workspaces
    .filter(({ slug }) => ownerOfSlug(db, config, slug)?.machine === machine)
    .map((workspace) => {
      const { allow, secondApproval, escalateTo } = rightsBySlug.get(workspace.slug.toLowerCase()) ?? {};
      return {
        ...workspace,
        machine,
        // Grants and the sandbox's switch are bound to the path, and so to the machine too.
        path: `${machine}:${workspace.path}`,
        projectSettings: false,
        allow: allow && { ...allow, folders: foldersOn(allow.folders, homeFolder) },
        secondApproval,
        escalateTo,
      };
    });
}

/** The config as it stands in config.yaml. */
export const withoutMachineWorkspaces = (config: Config): Config => ({
  ...config,
  workspaces: config.workspaces.filter(({ machine }) => !machine),
});

export function withMachineWorkspaces(db: Sql, config: Config): Config {
  const ownConfig = withoutMachineWorkspaces(config);
  const announced = db.from('machines').all`ORDER BY name`.flatMap((row) => workspacesOfMachine(db, ownConfig, row));
  return { ...ownConfig, workspaces: [...ownConfig.workspaces, ...announced] };
}

/** Gives what `withMachineWorkspaces` would after a change of this machine alone, without reading the others again. */
export function withChangedMachine(db: Sql, config: Config, name: string): Config {
  const row = db.from('machines').get`WHERE name = ${name}`;
  const workspaces = [
    ...config.workspaces.filter(({ machine = '' }) => machine < name),
    ...(row ? workspacesOfMachine(db, config, row) : []),
    ...config.workspaces.filter(({ machine = '' }) => machine > name),
  ];
  return { ...config, workspaces };
}
