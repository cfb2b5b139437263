// Decides which route (ACP or CLI) a task takes, and whether the agent asks for permission on that route. The runner
// applies these rules and the dashboard displays them.
import type { Home } from '../base/home.ts';
import type { Workspace } from '../config/schema.ts';
import { findNodeFolder } from './find-node.ts';
import { findOverridingSettingsFile } from './overrides.ts';
import { findCommand, type Preset, stringEnvOf } from './presets.ts';

export type Route = 'acp' | 'cli';

/** The routes to try, in order. A workspace that sets `driver` has no fallback. */
export function routesToTry(preset: Preset, { driver }: Workspace): [Route, ...Route[]] {
  if (driver) return [driver];
  return preset.acp ? ['acp', 'cli'] : ['cli'];
}

/**
 * Finds the route's executable and, if the route needs a minimum Node version, the folder of a suitable Node. Undefined
 * if either is missing.
 */
export function findInstalledRoute(home: Home, preset: Preset, route: Route) {
  const routeSettings = preset[route];
  const command = routeSettings && findCommand(home, preset, routeSettings);
  if (!routeSettings || !command) return undefined;
  const minNodeVersion = route === 'acp' && preset.acp?.node;
  if (!minNodeVersion) return { command };
  const nodeFolder = findNodeFolder(minNodeVersion, stringEnvOf(routeSettings).PATH);
  return nodeFolder ? { command, nodeFolder } : undefined;
}

/**
 * Why the agent needs consent on this route, that is, why it might act without asking. Returns undefined if the agent
 * is known to ask, or is read-only.
 */
export function consentReasonOn(route: Route, preset: Preset, workspace: Workspace) {
  if (route === 'cli') return preset.cli?.readOnly ? undefined : { why: 'cli' as const };
  if (!preset.acp?.asksPermission) return { why: 'unproven' as const };
  const overridingFile = findOverridingSettingsFile(preset.acp.overriddenBy, workspace);
  return overridingFile === undefined ? undefined : { why: 'settings' as const, file: overridingFile };
}

/**
 * Returns why the preset's agent needs consent, or undefined if it needs none. Checks the route that a task would take:
 * the first installed route, or the preferred route if none is installed.
 */
export function consentReasonFromPreset(home: Home, preset: Preset, workspace: Workspace) {
  const routes = routesToTry(preset, workspace);
  const route = routes.find((candidate) => findInstalledRoute(home, preset, candidate)) ?? routes[0];
  return consentReasonOn(route, preset, workspace);
}
