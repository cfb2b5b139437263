// Builds an agent's arguments, environment and session parameters from the `acp` section of its preset.
import { randomBytes } from 'node:crypto';
import type { NewSessionRequest } from '@agentclientprotocol/sdk';
import type { Language } from '../../../../shared/base/catalogue.ts';
import type { Home } from '../../../../shared/base/home.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import { projectFolders } from '../../../../shared/presets/overrides.ts';
import { fillPlaceholders } from '../../../../shared/presets/presets.ts';
import { isRoot } from '../../../../shared/presets/programs.ts';
import { merge, mergeJoiningLists, nestAt } from '../../base/fields.ts';
import { setupMeta } from '../../project/meta.ts';
import { PHONE_NOTE } from '../../project/phone-note.ts';
import { markdownFilesIn, readTextFile } from '../../project/text-files.ts';
import type { AcpSpec } from '../spec.ts';
import { createTemplate } from '../template.ts';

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

const loadsOwnInstructions = ({ preset, workspace, sandbox }: AcpSpec) =>
  workspace.projectSettings && preset.acp.projectSettings && !sandbox;

/** The workspace's instruction files, such as AGENTS.md, that Caraka passes on. None if the agent loads them itself. */
export function instructionFilesOf(spec: AcpSpec) {
  const { instructions } = spec.preset.acp;
  if (!instructions || loadsOwnInstructions(spec)) return [];
  const { path } = spec.workspace;
  const names = [...instructions.files, ...instructions.folders.flatMap((folder) => markdownFilesIn(path, folder))];
  const files = names.flatMap((name) => readTextFile(path, name) ?? []);
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

/** The name of a subfolder's own instruction file. Undefined if the agent has none, or loads them itself. */
export const nestedFileNameOf = (spec: AcpSpec) =>
  loadsOwnInstructions(spec) ? undefined : spec.preset.acp.instructions?.nested;

function instructionsOf(spec: AcpSpec) {
  const nestedFile = nestedFileNameOf(spec);
  return paragraphs(
    spec.preset.phoneNote && PHONE_NOTE,
    ...(spec.sandbox?.setup?.instructions ?? []),
    ...instructionFilesOf(spec).map(({ name, text }) => `Instructions for this project, from ${name}:\n\n${text}`),
    nestedFile &&
      `A subfolder may have its own ${nestedFile}. Before you change files there, read it unless you have its text, and follow it.`,
  );
}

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
export function sessionParams(home: Home, spec: AcpSpec): NewSessionRequest {
  const presetMeta = activePresetLayers(spec).reduce<AcpMetaFields>(
    (mergedMeta, layer) => merge(mergedMeta, layer?.meta),
    {},
  );
  // The preset's values are merged last, so that the user's copied settings cannot override them.
  const copiedMeta = merge(spec.sandbox?.setup?.copiedMeta ?? {}, setupMeta(home, spec));
  const settingsMeta = mergeJoiningLists(copiedMeta, createTemplate(spec).map(presetMeta));
  const metaFields = merge(settingsMeta, instructionsAsMeta(spec));
  return { cwd: spec.workspace.path, mcpServers: [], ...(Object.keys(metaFields).length ? { _meta: metaFields } : {}) };
}
