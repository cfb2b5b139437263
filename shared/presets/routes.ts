// Which route a task takes, and whether the agent asks first on it. The runner decides by these rules, and the dashboard
// shows them.
import type { Home } from '../base/home.ts';
import type { Workspace } from '../config/schema.ts';
import { findNodeFolder } from './find-node.ts';
import { findOverride } from './overrides.ts';
import { findCommand, type Preset, textVariables } from './presets.ts';

export type Route = 'acp' | 'cli';

/** The routes to try, in order. A workspace that sets `driver` has no fallback. */
export function routesToTry(preset: Preset, { driver }: Workspace): [Route, ...Route[]] {
  if (driver) return [driver];
  return preset.acp ? ['acp', 'cli'] : ['cli'];
}

/** The route's command and the folder of the Node that it needs. Undefined if either is not installed. */
export function findInstalled(home: Home, preset: Preset, route: Route) {
  const recipe = preset[route];
  const command = recipe && findCommand(home, preset, recipe);
  if (!recipe || !command) return undefined;
  const minNode = route === 'acp' && preset.acp?.node;
  if (!minNode) return { command };
  const nodeFolder = findNodeFolder(minNode, textVariables(recipe).PATH);
  return nodeFolder ? { command, nodeFolder } : undefined;
}

/** Why the agent might act without asking on this route. Undefined if it is known to ask, or can change nothing. */
export function consentReasonOn(route: Route, preset: Preset, workspace: Workspace) {
  if (route === 'cli') return preset.cli?.readOnly ? undefined : { why: 'cli' as const };
  if (!preset.acp?.asksPermission) return { why: 'unproven' as const };
  const file = findOverride(preset.acp.overriddenBy, workspace);
  return file === undefined ? undefined : { why: 'settings' as const, file };
}
