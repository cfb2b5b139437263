// Builds an agent's arguments, environment and session parameters from the `acp` section of its preset.
import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { NewSessionRequest } from '@agentclientprotocol/sdk';
import type { Language } from '../../../../shared/base/catalogue.ts';
import { projectFolders } from '../../../../shared/presets/overrides.ts';
import { fillPlaceholders } from '../../../../shared/presets/presets.ts';
import { isRoot } from '../../../../shared/presets/programs.ts';
import { isCredential, resolveInside } from '../../assess/paths.ts';
import { merge, mergeJoiningLists, nestAt } from '../../base/fields.ts';
import type { AcpSpec } from '../spec.ts';
import { createTemplate } from '../template.ts';

const MAX_INSTRUCTION_BYTES = 256 * 1024;

type AcpMetaFields = Record<string, unknown>;

/** The sections of the preset that apply to this agent. A later section overrides an earlier one. */
const activePresetLayers = ({ preset: { acp }, workspace, bypass, sandbox }: AcpSpec) => [
  acp,
  workspace.projectSettings ? acp.projectSettings : undefined,
  bypass ? acp.bypass : undefined,
  sandbox ? acp.sandbox : undefined,
  sandbox && isRoot() ? { env: {}, ...acp.sandbox?.asRoot } : undefined,
];

/**
 * Builds the agent's arguments and environment from its preset. The placeholders `{workspaceJson}` and
 * `{repositoryJson}` become JSON-quoted paths, and `{random}` becomes a new random token.
 */
export function argsAndEnvOf(spec: AcpSpec, language: Language) {
  const placeholders = new Map([
    ['workspaceJson', JSON.stringify(spec.workspace.path)],
    ['repositoryJson', JSON.stringify(projectFolders(spec.workspace.path).at(-1) ?? spec.workspace.path)],
    ['random', randomBytes(24).toString('hex')],
  ]);
  const template = createTemplate(spec, (name) => placeholders.get(name) ?? fillPlaceholders(`{${name}}`, language));
  const env = Object.fromEntries(activePresetLayers(spec).flatMap((layer) => Object.entries(layer?.env ?? {})));
  return {
    args: template.args(spec.preset.acp.args),
    env: { ...spec.sandbox?.setup?.variables, ...template.env(env) },
  };
}

/** The file's real path. Undefined if that is outside the workspace, a credential file, or too large. */
function safeInstructionFilePath(workspace: string, file: string) {
  const resolvedPath = resolveInside(workspace, file);
  const path = resolvedPath && !isCredential(resolvedPath.relative) ? resolvedPath.real : undefined;
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MAX_INSTRUCTION_BYTES ? path : undefined;
}

/**
 * Reads the workspace's instruction files, such as AGENTS.md, so that Caraka can pass their text to the agent. Returns
 * none if the agent loads these files itself.
 */
function projectInstructions({ preset, workspace, sandbox }: AcpSpec) {
  const { instructions } = preset.acp;
  if (!instructions || (workspace.projectSettings && preset.acp.projectSettings && !sandbox)) return [];
  const fileNameByPath = new Map(
    instructions.files.map((file) => [safeInstructionFilePath(workspace.path, file), file]),
  );
  return [...fileNameByPath].flatMap(([path, file]) =>
    path ? `Instructions for this project, from ${file}:\n\n${new TextDecoder().decode(readFileSync(path))}` : [],
  );
}

const instructionsOf = (spec: AcpSpec) =>
  [...(spec.sandbox?.setup?.instructions ?? []), ...projectInstructions(spec)].join('\n\n') || undefined;

function instructionsAsMeta(spec: AcpSpec) {
  const metaKeyPath = spec.preset.acp.instructions?.meta;
  const instructions = metaKeyPath && instructionsOf(spec);
  return instructions ? nestAt(metaKeyPath, instructions) : undefined;
}

/**
 * The project instructions to append to the first prompt. Undefined if the preset sends them in the session's `_meta`
 * field instead.
 */
export const instructionsAsText = (spec: AcpSpec) =>
  spec.preset.acp.instructions?.meta ? undefined : instructionsOf(spec);

/** The parameters for every `session/new`, `session/load` and `session/resume`. */
export function sessionParams(spec: AcpSpec): NewSessionRequest {
  const presetMeta = activePresetLayers(spec).reduce<AcpMetaFields>(
    (mergedMeta, layer) => merge(mergedMeta, layer?.meta),
    {},
  );
  // The preset's values are merged last, so that the user's copied settings cannot override them.
  const settingsMeta = mergeJoiningLists(spec.sandbox?.setup?.copiedMeta ?? {}, createTemplate(spec).map(presetMeta));
  const metaFields = merge(settingsMeta, instructionsAsMeta(spec));
  return { cwd: spec.workspace.path, mcpServers: [], ...(Object.keys(metaFields).length ? { _meta: metaFields } : {}) };
}
