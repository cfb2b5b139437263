// The file lists its workspaces, or names just one. Either way the rest of Caraka sees a list.
import { basename } from 'node:path';
import * as z from 'zod/v4';
import type { Rule } from '../texts/config.ts';
import { Config, PresetId, Workspace } from './schema.ts';

/** The one-workspace form names an adapter where the list names a preset. */
const PRESET_OF_ADAPTER = new Map([['claude-agent-acp', 'claude-code']]);

/** A valid slug that is as close to `name` as it can be. */
export const slugFrom = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]\w*/g)
    ?.join('-')
    .slice(0, 32) ?? 'main';

export const ConfigFile = Config.extend({
  workspaces: Config.shape.workspaces.optional(),
  workspace: z.strictObject({ name: z.string().optional(), path: Workspace.shape.path }).optional(),
  /** `adapterVersion` decides nothing: the preset pins the version that its asking recipe is known to hold for. */
  agent: z.strictObject({ adapter: PresetId, adapterVersion: z.string().optional() }).optional(),
}).transform(({ workspaces, workspace, agent, ...rest }, context): Config => {
  const refuse = (key: string, message: Rule) => {
    context.addIssue({ code: 'custom', path: [key], message });
    return z.NEVER;
  };
  if (workspaces && (workspace || agent)) return refuse(workspace ? 'workspace' : 'agent', 'twoForms');
  if (workspaces) return { ...rest, workspaces };
  if (!workspace) return refuse('workspaces', 'workspaces');
  const only = Workspace.parse({
    slug: slugFrom(workspace.name ?? basename(workspace.path)),
    path: workspace.path,
    agent: agent && (PRESET_OF_ADAPTER.get(agent.adapter) ?? agent.adapter),
  });
  return { ...rest, workspaces: [only] };
});
