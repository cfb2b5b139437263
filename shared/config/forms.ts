// The config file has either a `workspaces` list or a single `workspace`. The rest of Caraka always sees a list.

import { basename } from 'node:path';
import * as z from 'zod/v4';
import { rule } from './hints.ts';
import type { ChannelManifest } from './manifest.ts';
import type { Config } from './schema.ts';
import { GeneralSettings, PresetId, Workspace } from './schema.ts';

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

const BothForms = GeneralSettings.extend({
  workspaces: GeneralSettings.shape.workspaces.optional(),
  workspace: z.strictObject({ name: z.string().optional(), path: Workspace.shape.path }).optional(),
  /** `adapterVersion` is accepted but ignored: the preset pins the version that is known to ask for permission. */
  agent: z.strictObject({ adapter: PresetId, adapterVersion: z.string().optional() }).optional(),
});
type BothForms = z.infer<typeof BothForms>;

function workspacesIn({ workspaces, workspace, agent }: BothForms, context: z.RefinementCtx) {
  if (workspaces && (workspace || agent))
    context.addIssue({ code: 'custom', path: [workspace ? 'workspace' : 'agent'], message: rule('twoForms').error });
  if (!workspace) return workspaces ?? [];
  const only = Workspace.parse({
    slug: slugFrom(workspace.name ?? basename(workspace.path)),
    path: workspace.path,
    agent: agent && (PRESET_OF_ADAPTER.get(agent.adapter) ?? agent.adapter),
  });
  return [only];
}

/** The config file's schema, with an optional section for each channel. It transforms the file into a Config. */
function fileWith(general: z.ZodObject, sections: [name: string, schema: z.ZodType][]) {
  const names = sections.map(([name]) => name);
  const file = general.extend(Object.fromEntries(sections.map(([name, schema]) => [name, schema.optional()])));
  return file.transform((parsed, context) => {
    const entries = Object.entries(parsed);
    const {
      workspace: _one,
      agent: _its,
      ...rest
    } = Object.fromEntries(entries.filter(([key]) => !names.includes(key)));
    const channels = Object.fromEntries(entries.filter(([key, section]) => names.includes(key) && section));
    // The sections' names are known only at run time, which hides the rest of the shape from the type checker.
    return { ...rest, workspaces: workspacesIn(parsed as BothForms, context), channels } as Config;
  });
}

export const configFile = (channels: ChannelManifest[]) =>
  fileWith(
    BothForms,
    channels.map(({ name, settings }) => [name, settings]),
  ).refine(({ workspaces }) => workspaces.length > 0, { path: ['workspaces'], ...rule('workspaces') });

/** A config that may still lack what `caraka init` adds: a workspace, or a channel's senders. */
export const unfinishedFile = (channels: ChannelManifest[]) =>
  fileWith(
    BothForms.extend({ workspaces: z.array(Workspace).optional() }),
    channels.map(({ name, settings }) => [name, settings.extend({ allowFrom: z.array(z.string()).default([]) })]),
  );
