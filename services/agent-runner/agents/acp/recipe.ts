// Turns a preset's asking recipe into what one agent in one workspace is started with.
import { randomBytes } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import type { NewSessionRequest } from '@agentclientprotocol/sdk';
import type { Language } from '../../../../shared/base/catalogue.ts';
import { projectFolders } from '../../../../shared/presets/overrides.ts';
import { fillPlaceholders } from '../../../../shared/presets/presets.ts';
import { isCredential, resolveInside } from '../../assess/paths.ts';
import type { AcpSite } from '../spec.ts';
import { createTemplate, merge } from '../template.ts';

const MAX_INSTRUCTION_BYTES = 256 * 1024;

type Meta = Record<string, unknown>;

const layersOf = ({ preset: { acp }, workspace, bypass }: AcpSite) => [
  acp,
  workspace.projectSettings ? acp.projectSettings : undefined,
  bypass ? acp.bypass : undefined,
];

/** The arguments and variables of one process. Two placeholders are paths as JSON strings, and `{random}` is new each time. */
export function launchOf(site: AcpSite, language: Language) {
  const own = new Map([
    ['workspaceJson', JSON.stringify(site.workspace.path)],
    ['repositoryJson', JSON.stringify(projectFolders(site.workspace.path).at(-1) ?? site.workspace.path)],
    ['random', randomBytes(24).toString('hex')],
  ]);
  const template = createTemplate(site, (name) => own.get(name) ?? fillPlaceholders(`{${name}}`, language));
  const env = Object.fromEntries(layersOf(site).flatMap((layer) => Object.entries(layer?.env ?? {})));
  return { args: template.args(site.preset.acp.args), env: template.env(env) };
}

/** The real path of a file that lies in the workspace and holds no credentials, whatever links lead to it. */
function readablePath(workspace: string, file: string) {
  const found = resolveInside(workspace, file);
  const path = found && !isCredential(found.relative) ? found.real : undefined;
  const stats = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  return stats?.isFile() && stats.size <= MAX_INSTRUCTION_BYTES ? path : undefined;
}

/** With the repository's settings off, an agent no longer reads its instruction files by itself. */
function instructionsOf({ preset, workspace }: AcpSite) {
  const { instructions } = preset.acp;
  if (!instructions || (workspace.projectSettings && preset.acp.projectSettings)) return undefined;
  const found = new Map(instructions.files.map((file) => [readablePath(workspace.path, file), file]));
  const sections = [...found].flatMap(([path, file]) =>
    path ? `Instructions for this project, from ${file}:\n\n${new TextDecoder().decode(readFileSync(path))}` : [],
  );
  return sections.join('\n\n') || undefined;
}

function instructionsAsMeta(site: AcpSite) {
  const path = site.preset.acp.instructions?.meta;
  const text = path && instructionsOf(site);
  return text ? (path.reduceRight<unknown>((value, key) => ({ [key]: value }), text) as Meta) : undefined;
}

/** For an agent whose `_meta` has no place for them. */
export const instructionsAsText = (site: AcpSite) =>
  site.preset.acp.instructions?.meta ? undefined : instructionsOf(site);

/** What every new, loaded or resumed session is opened with. */
export function sessionParams(site: AcpSite): NewSessionRequest {
  const recipe = layersOf(site).reduce<Meta>((under, layer) => merge(under, layer?.meta), {});
  const meta = merge(createTemplate(site).map(recipe), instructionsAsMeta(site));
  return { cwd: site.workspace.path, mcpServers: [], ...(Object.keys(meta).length ? { _meta: meta } : {}) };
}
