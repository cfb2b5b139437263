// Works out which workspaces need a person's consent, because their agent might act without asking.
import type { Home } from '../../../shared/base/home.ts';
import type { Workspace } from '../../../shared/config/schema.ts';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { consentReasonFromPreset } from '../../../shared/presets/routes.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { Store } from './open.ts';

/** Maps the slug of each workspace that needs consent to the reason why. */
export function consentReasonsFor({ db }: Store, home: Home, workspaces: Workspace[]) {
  const agents = workspaces.map(({ agent }) => agent);
  const { presets } = loadPresets(home, undefined, agents);
  const reasons = new Map<string, ConsentReason>();
  for (const workspace of workspaces) {
    const { slug, agent } = workspace;
    const preset = presets.get(agent);
    // A joined machine's presets and settings files cannot be read from here.
    const consentReason = !workspace.machine && preset && consentReasonFromPreset(home, preset, workspace);
    if (consentReason) reasons.set(slug, consentReason);
    else if (db.exists`SELECT 1 FROM caught WHERE workspace = ${slug} AND agent = ${agent}`)
      reasons.set(slug, { why: 'tripped' });
  }
  return reasons;
}
