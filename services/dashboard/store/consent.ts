// Works out which workspaces need a person's consent, because their agent might act without asking.
import type { Home } from '../../../shared/base/home.ts';
import type { Workspace } from '../../../shared/config/schema.ts';
import { loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import { consentReasonOn, findInstalledRoute, routesToTry } from '../../../shared/presets/routes.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { Store } from './open.ts';

/**
 * Returns why the preset's agent needs consent, or undefined if it needs none. Checks the route that a task would take:
 * the first installed route, or the preferred route if none is installed.
 */
function consentReasonFromPreset(home: Home, preset: Preset, workspace: Workspace) {
  const routes = routesToTry(preset, workspace);
  const route = routes.find((candidate) => findInstalledRoute(home, preset, candidate)) ?? routes[0];
  return consentReasonOn(route, preset, workspace);
}

/** Maps the slug of each workspace that needs consent to the reason why. */
export function consentReasonsFor({ db }: Store, home: Home, workspaces: Workspace[]) {
  const agents = workspaces.map(({ agent }) => agent);
  const { presets } = loadPresets(home, undefined, agents);
  const reasons = new Map<string, ConsentReason>();
  for (const workspace of workspaces) {
    const { slug, agent } = workspace;
    const preset = presets.get(agent);
    const consentReason = preset && consentReasonFromPreset(home, preset, workspace);
    if (consentReason) reasons.set(slug, consentReason);
    else if (db.exists`SELECT 1 FROM caught WHERE workspace = ${slug} AND agent = ${agent}`)
      reasons.set(slug, { why: 'tripped' });
  }
  return reasons;
}
