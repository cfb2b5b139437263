// The rules for the config of a joined machine, which has a `gateway` section.
import type { KeyPath } from './issues.ts';
import type { Config } from './schema.ts';

const GATEWAY_SECTIONS = ['people', 'machines', 'dashboard', 'review'] as const;
const WORKSPACE_RIGHTS = ['allow', 'secondApproval', 'escalateTo'] as const;

/** The paths of the settings that only a gateway acts on. A joined machine must not seem to enforce them. */
export const gatewayOnlySettingsIn = (config: Config): KeyPath[] => [
  ...Object.keys(config.channels).map((name) => [name]),
  ...GATEWAY_SECTIONS.filter((key) => config[key]).map((key) => [key]),
  ...config.workspaces.flatMap((workspace, index) =>
    WORKSPACE_RIGHTS.filter((key) => workspace[key]).map((key) => ['workspaces', index, key]),
  ),
];

export const faultsOfJoinedMachine = (config: Config) =>
  gatewayOnlySettingsIn(config).map(
    (path) => [path, path[0] === 'workspaces' ? 'rightsBelongOnGateway' : 'belongsOnGateway'] as const,
  );
