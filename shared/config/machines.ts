// The `machines` section of the gateway's config, which holds the rights in the workspaces of joined machines.
import type { Config } from './schema.ts';

/** The workspaces that the section names. Each slug there is reserved for its machine. */
export const machineWorkspacesIn = ({ machines = {} }: Pick<Config, 'machines'>) =>
  Object.entries(machines).flatMap(([machine, workspaces]) =>
    Object.entries(workspaces).map(([slug, rights]) => ({ machine, slug, ...rights })),
  );

/** Every slug that the config names, on this machine or on another. */
export const slugsInConfig = (config: Pick<Config, 'workspaces' | 'machines'>) =>
  [...config.workspaces, ...machineWorkspacesIn(config)].map(({ slug }) => slug);

/** The rights in every workspace that the config names. `at` is the path of their section in the file. */
export const workspaceRightsIn = (config: Pick<Config, 'workspaces' | 'machines'>) => [
  ...config.workspaces.map((workspace, index) => ({ ...workspace, at: ['workspaces', index] })),
  ...machineWorkspacesIn(config).map((rights) => ({ ...rights, at: ['machines', rights.machine, rights.slug] })),
];
