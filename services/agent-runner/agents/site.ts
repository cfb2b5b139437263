// Which agent runs where, and the reasons why it may not.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Workspace } from '../../../shared/config/schema.ts';
import { isFork, mainOf } from '../../../shared/forks.ts';
import { findCommand, loadPresets, type Preset } from '../../../shared/presets.ts';
import type { Service } from '../../../shared/service.ts';
import { forkTexts } from '../../../shared/texts/forks.ts';
import { runnerTexts } from '../../../shared/texts/runner.ts';
import { type Fork, readFork } from '../forks/record.ts';
import { Problem } from './problem.ts';

/** A workspace of the config, or a fork of one under its own key and path. */
export type Checkout = Workspace & { fork?: Fork };

export interface Site {
  workspace: Checkout;
  preset: Preset & Required<Pick<Preset, 'acp'>>;
  /** The absolute path of the preset's command. */
  command: string;
  bypass: boolean;
}

export function findFork({ home, config }: Service, key: string) {
  const fork = readFork(home, key);
  const path = fork && resolve(fork.top, fork.prefix);
  // Where the workspace is a folder of the worktree, the agent could have put a link in its place.
  if (!path || !existsSync(path) || realpathSync(path) !== path) throw new Problem(forkTexts[config.language].gone);
  return fork;
}

export function findWorkspace(service: Service, slug: string): Checkout {
  if (isFork(slug)) {
    const fork = findFork(service, slug);
    return { ...findWorkspace(service, mainOf(slug)), slug, path: resolve(fork.top, fork.prefix), fork };
  }
  const { config } = service;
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
