// The config file has either a `workspaces` list or a single `workspace`. The rest of Caraka always sees a list.

import { basename } from 'node:path';
import * as z from 'zod/v4';
import { rule } from './hints.ts';
import { faultsOfJoinedMachine } from './joined.ts';
import type { ChannelManifest } from './manifest.ts';
import { faultsAboutPeople } from './people-checks.ts';
import type { Config } from './schema.ts';
import { GeneralSettings, PersonSettings, PresetId, Workspace } from './schema.ts';

/**
 * A config with a single `workspace` names its agent by adapter (`agent.adapter`). This maps that name to a preset id.
 */
const PRESET_ID_BY_ADAPTER = new Map([['claude-agent-acp', 'claude-code']]);

/** Turns a name into a valid workspace slug: "Café Shop" becomes `cafe-shop`. */
export const slugFrom = (name: string) =>
  name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]\w*/g)
    ?.join('-')
    .slice(0, 32) ?? 'main';

/** Turns a name into a slug that no workspace has, by adding a number if needed. */
export function findUnusedSlug(name: string, takenSlugs: string[]) {
  const baseSlug = slugFrom(name);
  let slug = baseSlug;
  for (let suffix = 2; takenSlugs.includes(slug); suffix++) slug = `${baseSlug.slice(0, 28)}-${suffix}`;
  return slug;
}

const SingleOrMultiWorkspaceSettings = GeneralSettings.extend({
  workspaces: GeneralSettings.shape.workspaces.optional(),
  /** A single workspace, in place of `workspaces`. Its slug is made from `name`, or else from the folder's name. */
  workspace: z.strictObject({ name: z.string().optional(), path: Workspace.shape.path }).optional(),
  /**
   * The agent of the single `workspace`. `adapter` is a preset's id, or `claude-agent-acp` for `claude-code`.
   * `adapterVersion` has no effect, because the preset pins the version that is known to ask for permission.
   */
  agent: z.strictObject({ adapter: PresetId, adapterVersion: z.string().optional() }).optional(),
});
type SingleOrMultiWorkspaceSettings = z.infer<typeof SingleOrMultiWorkspaceSettings>;

/** A gateway with no workspace of its own must say so with `workspaces: []`. Leaving the key out is a mistake. */
const FinishedSettings = SingleOrMultiWorkspaceSettings.refine(({ workspaces, workspace }) => workspaces || workspace, {
  path: ['workspaces'],
  ...rule('workspaces'),
});

function toWorkspaceList({ workspaces, workspace, agent }: SingleOrMultiWorkspaceSettings, context: z.RefinementCtx) {
  if (workspaces && (workspace || agent))
    context.addIssue({ code: 'custom', path: [workspace ? 'workspace' : 'agent'], message: rule('twoForms').error });
  if (!workspace) return workspaces ?? [];
  const singleWorkspace = Workspace.parse({
    slug: slugFrom(workspace.name ?? basename(workspace.path)),
    path: workspace.path,
    agent: agent && (PRESET_ID_BY_ADAPTER.get(agent.adapter) ?? agent.adapter),
  });
  return [singleWorkspace];
}

/** The schema of an entry of `people`. It gathers the person's ids, which the file has under the channels' names. */
function personSchema(channels: ChannelManifest[]) {
  const idSchemas: z.ZodRawShape = Object.fromEntries(channels.map(({ name, userId }) => [name, userId.optional()]));
  return z
    .strictObject({ ...idSchemas, ...PersonSettings.shape, confirmOn: z.enum(Object.keys(idSchemas)).optional() })
    .transform(({ name, role, workspaces, confirmOn, ...ids }) => ({
      name,
      role,
      workspaces,
      confirmOn,
      ids: Object.fromEntries(Object.entries(ids).filter(([, id]) => id)),
    }));
}

/** The config file's schema, with an optional section for each channel. It transforms the file into a Config. */
function buildFileSchema(generalSchema: z.ZodObject, manifests: ChannelManifest[]) {
  const channelNames = manifests.map(({ name }) => name);
  const fileSchema = generalSchema.extend({
    /**
     * Everyone who may use Caraka. Each entry has the person's id under the name of at least one channel. An id is
     * written as in that channel's `allowFrom`.
     */
    people: z.array(personSchema(manifests)).optional(),
    ...Object.fromEntries(manifests.map(({ name, settings }) => [name, settings.optional()])),
  });
  return fileSchema.transform((parsedFile, context) => {
    const entries = Object.entries(parsedFile);
    const {
      workspace: _workspace,
      agent: _agent,
      ...otherSettings
    } = Object.fromEntries(entries.filter(([key]) => !channelNames.includes(key)));
    const channels = Object.fromEntries(entries.filter(([key, section]) => channelNames.includes(key) && section));
    // The cast is needed because channel names are known only at run time, so TypeScript cannot infer this shape.
    return {
      ...otherSettings,
      workspaces: toWorkspaceList(parsedFile as SingleOrMultiWorkspaceSettings, context),
      channels,
    } as Config;
  });
}

export const configFileSchema = (channels: ChannelManifest[]) =>
  buildFileSchema(FinishedSettings, channels).superRefine((config, context) => {
    // These rules compare settings with each other, so they would only repeat a mistake in a single one.
    if (context.issues.length) return;
    for (const [path, name] of config.gateway ? faultsOfJoinedMachine(config) : faultsAboutPeople(config))
      context.addIssue({ code: 'custom', path: [...path], message: rule(name).error });
  });

/** The schema for a config that `caraka init` has not finished. It may lack a workspace, or anyone to serve. */
export const unfinishedConfigSchema = (channels: ChannelManifest[]) =>
  buildFileSchema(SingleOrMultiWorkspaceSettings.extend({ workspaces: z.array(Workspace).optional() }), channels);
