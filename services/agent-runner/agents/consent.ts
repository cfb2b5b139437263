// Whether an agent is known to ask before it acts in a workspace.
import { findOverride } from '../../../shared/presets/overrides.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { Site } from './spec.ts';

/** Why it may not ask. A file counts if it is there now, or was when the agent started. */
export function doubtAbout(site: Site): ConsentReason | undefined {
  if (site.doubt) return site.doubt;
  if (site.route === 'cli') return site.preset.cli.readOnly ? undefined : { why: 'cli' };
  const { asksPermission, overriddenBy } = site.preset.acp;
  if (!asksPermission) return { why: 'unproven' };
  const file = findOverride(overriddenBy, site.workspace);
  return file === undefined ? undefined : { why: 'settings', file };
}
