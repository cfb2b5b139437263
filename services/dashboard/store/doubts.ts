// Which workspaces have an agent that may act without asking, and so runs only with a person's consent.
import type { Workspace } from '../../../shared/config/schema.ts';
import type { Home } from '../../../shared/base/home.ts';
import { findOverride } from '../../../shared/presets/overrides.ts';
import { findCommand, loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { Store } from './open.ts';

/** For the route that a task would take now: the command line where it is forced, or where ACP is not installed. */
function doubtOfRoute(home: Home, preset: Preset, workspace: Workspace): ConsentReason | undefined {
  const { acp, cli } = preset;
  const fallsBack = !workspace.driver && cli && !findCommand(home, preset) && findCommand(home, preset, cli);
  if (!acp || workspace.driver === 'cli' || fallsBack) return cli?.readOnly ? undefined : { why: 'cli' };
  if (!acp.asksPermission) return { why: 'unproven' };
  const file = findOverride(acp.overriddenBy, workspace);
  return file === undefined ? undefined : { why: 'settings', file };
}

/** By the workspace's slug. */
export function doubtsAbout({ db }: Store, home: Home, workspaces: Workspace[]) {
  const { presets } = loadPresets(
    home,
    undefined,
    workspaces.map(({ agent }) => agent),
  );
  const doubts = new Map<string, ConsentReason>();
  for (const workspace of workspaces) {
    const { slug, agent } = workspace;
    const preset = presets.get(agent);
    const doubt = preset && doubtOfRoute(home, preset, workspace);
    if (doubt) doubts.set(slug, doubt);
    else if (db.get`SELECT 1 FROM caught WHERE workspace = ${slug} AND agent = ${agent}`)
      doubts.set(slug, { why: 'tripped' });
  }
  return doubts;
}
