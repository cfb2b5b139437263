// An agent that is not known to ask before it acts needs the sender's consent to run.
import { consentReasonOn } from '../../../shared/presets/routes.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import type { AgentSpec } from './spec.ts';

/**
 * Why the agent needs consent, or undefined if it does not. One reason is a settings file that can turn off the agent's
 * permission requests, whether that file exists now or existed when the agent started.
 */
export function consentReasonFor(spec: AgentSpec): ConsentReason | undefined {
  return spec.consentReason ?? consentReasonOn(spec.route, spec.preset, spec.workspace);
}
