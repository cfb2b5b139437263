// Which agent runs where, and the reasons why it may not.
import { statSync } from 'node:fs';
import type { Workspace } from '../../../shared/config/schema.ts';
import { findCommand, loadPresets, type Preset } from '../../../shared/presets.ts';
import type { Service } from '../../../shared/service.ts';
import { runnerTexts } from '../../../shared/texts/runner.ts';
import { Problem } from './problem.ts';

export interface Site {
  workspace: Workspace;
  preset: Preset & Required<Pick<Preset, 'acp'>>;
  /** The absolute path of the preset's command. */
  command: string;
  bypass: boolean;
}

export function findWorkspace({ config }: Service, slug: string) {
  const texts = runnerTexts[config.language];
  const workspace = config.workspaces.find((each) => each.slug === slug);
  if (!workspace) throw new Problem(texts.noWorkspace(slug));
  if (!statSync(workspace.path, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(texts.noFolder(slug, workspace.path));
  return workspace;
}

/** Reads the presets afresh, so that a new or mended one needs no restart. */
export function findSite(service: Service, workspace: Workspace, agent: string, bypass: boolean): Site {
  const texts = runnerTexts[service.config.language];
  const { presets, problems } = loadPresets(service.home, service.config.language);
  for (const problem of problems) service.log.warn('bad preset', { problem });
  const preset = presets.get(agent);
  if (!preset) throw new Problem(texts.noPreset(agent, [...presets.keys()], problems));
  if (!preset.acp?.asksPermission) throw new Problem(texts.mayNotAsk(preset.name));
  const command = findCommand(service.home, preset);
  if (!command) throw new Problem(texts.noCommand(preset.name, preset.acp.command, preset.acp.package));
  return { workspace, preset: { ...preset, acp: preset.acp }, command, bypass };
}
