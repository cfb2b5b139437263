// Whether an agent is known to ask before it acts in a workspace.
import { consentReasonOn } from '../../../shared/presets/routes.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { Site } from './spec.ts';

/** Why it may not ask. A file counts if it is there now, or was when the agent started. */
export function doubtAbout(site: Site): ConsentReason | undefined {
  return site.doubt ?? consentReasonOn(site.route, site.preset, site.workspace);
}
