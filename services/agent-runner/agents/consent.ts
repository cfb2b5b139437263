// An agent that is not known to ask before it acts needs the sender's consent to run.
import { consentReasonOn } from '../../../shared/presets/routes.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { AgentSpec } from './spec.ts';

/**
 * Why the agent needs consent, or undefined if it does not. A settings file that can switch asking off counts if it
 * exists now, or existed when the agent started.
 */
export function consentReasonFor(spec: AgentSpec): ConsentReason | undefined {
  return spec.consentReason ?? consentReasonOn(spec.route, spec.preset, spec.workspace);
}
