// The file lists its workspaces, or names just one. Either way the rest of Caraka sees a list.
import { basename } from 'node:path';
import * as z from 'zod/v4';
import type { Rule } from './texts.ts';
import { Config, channels, PresetId, rule, Workspace } from './schema.ts';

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

const BothForms = Config.extend({
  workspaces: Config.shape.workspaces.optional(),
  workspace: z.strictObject({ name: z.string().optional(), path: Workspace.shape.path }).optional(),
  /** `adapterVersion` decides nothing: the preset pins the version that its asking recipe is known to hold for. */
  agent: z.strictObject({ adapter: PresetId, adapterVersion: z.string().optional() }).optional(),
});

function asList(
  { workspaces, workspace, agent, ...rest }: z.infer<typeof BothForms>,
  context: z.RefinementCtx,
): Config {
  if (workspaces && (workspace || agent))
    context.addIssue({ code: 'custom', path: [workspace ? 'workspace' : 'agent'], message: 'twoForms' satisfies Rule });
  if (!workspace) return { ...rest, workspaces: workspaces ?? [] };
  const only = Workspace.parse({
    slug: slugFrom(workspace.name ?? basename(workspace.path)),
    path: workspace.path,
    agent: agent && (PRESET_OF_ADAPTER.get(agent.adapter) ?? agent.adapter),
  });
  return { ...rest, workspaces: [only] };
}

export const ConfigFile = BothForms.transform(asList).refine(({ workspaces }) => workspaces.length > 0, {
  path: ['workspaces'],
  ...rule('workspaces'),
});

/** A config that may still lack what `caraka init` adds: a workspace, or a channel's senders. */
export function unfinishedFile() {
  const allowFrom = z.array(z.string()).default([]);
  const sections = Object.entries(channels).map(([name, section]) => [
    name,
    (section.unwrap() as z.ZodObject).extend({ allowFrom }).optional(),
  ]);
  const lenient = BothForms.extend({ ...Object.fromEntries(sections), workspaces: z.array(Workspace).optional() });
  return (lenient as unknown as typeof BothForms).transform(asList);
}
