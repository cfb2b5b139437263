import { SAMPLE_AGENT_ID } from '../../../shared/base/sample-agent.ts';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { findInstalledRoute } from '../../../shared/presets/routes.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { UsageLimit } from '../../../shared/wire/runner.ts';
import type { AgentSpec } from '../agents/spec.ts';
import type { LimitReached } from '../base/problem.ts';

const MAX_ALTERNATIVES = 3;

/** Describes an agent's usage limit for the gateway, with the agents that could take over. Those in use come first. */
export function describeLimit(
  { home, config }: Service,
  { preset }: AgentSpec,
  { resetsAt }: LimitReached,
): UsageLimit {
  const isInUse = (id: string) => config.workspaces.some(({ agent }) => agent === id);
  const alternatives = [...loadPresets(home).presets.values()]
    .filter((other) => other.id !== preset.id && other.acp?.asksPermission && (other.verified || isInUse(other.id)))
    .filter((other) => other.id !== SAMPLE_AGENT_ID && findInstalledRoute(home, other, 'acp'))
    .sort((a, b) => Number(isInUse(b.id)) - Number(isInUse(a.id)))
    .slice(0, MAX_ALTERNATIVES)
    .map(({ id, name }) => ({ id, name }));
  return { name: preset.name, resetsAt, alternatives };
}
