// Which agent runs where, and the reasons why it may not.

import { resolve } from 'node:path';
import { findNodeFolder } from '../../../shared/presets/find-node.ts';
import { findCommand, loadPresets, type Preset, textVariables } from '../../../shared/presets/presets.ts';
import { BrokenSettings, type Restrictions, readRestrictions } from '../../../shared/presets/restrictions.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import { Problem } from '../base/problem.ts';
import type { Checkout } from '../workspaces/find.ts';
import { doubtAbout } from './consent.ts';
import { agentTexts } from './texts.ts';

type Route = 'acp' | 'cli';

interface SiteOn<On extends Route> {
  workspace: Checkout;
  route: On;
  preset: Preset & Required<Pick<Preset, On>>;
  /** The absolute path of the route's command. */
  command: string;
  bypass: boolean;
  /** As its settings files stood when it was chosen. */
  restrictions: Restrictions[];
  /** The folder of the Node that it needs, if its preset names a version. */
  nodeFolder?: string;
  /** Why it may not ask, as things stood when it was chosen. */
  doubt?: ConsentReason;
  /** Why ACP could not be used: markdown in the user's language. */
  fell?: string;
}
export type AcpSite = SiteOn<'acp'>;
export type CliSite = SiteOn<'cli'>;
export type Site = AcpSite | CliSite;

/** Whether one process of the agent may open only one session. */
export const isOneSession = (site: Site) => site.route === 'acp' && site.preset.acp.oneSession;

/** Reads the presets afresh, so that a new or mended one needs no restart. */
export function findPreset({ config, home, log }: Service, agent: string) {
  const { presets, problems } = loadPresets(home, config.language, [agent]);
  for (const problem of problems) log.warn('bad preset', { problem });
  const preset = presets.get(agent);
  if (!preset) throw new Problem(agentTexts[config.language].noPreset(agent, [...presets.keys()], problems));
  return preset;
}

export function restrictionsAt({ config }: Service, preset: Preset, { path, fork }: Checkout) {
  try {
    return readRestrictions(preset, path, fork && resolve(fork.main, fork.prefix));
  } catch (error) {
    if (!(error instanceof BrokenSettings)) throw error;
    throw new Problem(agentTexts[config.language].brokenSettings(preset.name, error.file));
  }
}

type Wanted = Pick<SiteOn<never>, 'workspace' | 'preset' | 'bypass'>;

function siteOn(service: Service, { workspace, preset, bypass }: Wanted, route: Route) {
  const command = preset[route] && findCommand(service.home, preset, preset[route]);
  if (!command) return undefined;
  const restrictions = restrictionsAt(service, preset, workspace);
  const site = { workspace, preset, route, command, bypass, restrictions } as Site;
  return { ...site, doubt: doubtAbout(site) };
}

/** The CLI route in place of ACP, unless the workspace forces a route or there is none. */
export function fallBack(service: Service, wanted: Wanted, fell: string): Site | undefined {
  const site = wanted.workspace.driver ? undefined : siteOn(service, wanted, 'cli');
  return site && { ...site, fell };
}

export function findSite(service: Service, workspace: Checkout, agent: string, bypass: boolean): Site {
  const { language } = service.config;
  const preset = findPreset(service, agent);
  const wanted = { workspace, preset, bypass };
  const route = workspace.driver ?? (preset.acp ? 'acp' : 'cli');
  const recipe = preset[route];
  if (!recipe) throw new Problem(agentTexts[language].noRoute(preset.name, route));
  const pinned = 'package' in recipe ? recipe.package : undefined;
  const texts = agentTexts[language];
  function otherwise(why: string) {
    const site = fallBack(service, wanted, why);
    if (!site) throw new Problem(why);
    return site;
  }
  const site = siteOn(service, wanted, route);
  if (!site) return otherwise(texts.noCommand(preset.name, recipe.command, pinned && preset.id));
  const least = site.route === 'acp' && site.preset.acp.node;
  if (!least) return site;
  const nodeFolder = findNodeFolder(least, textVariables(recipe).PATH);
  return nodeFolder ? { ...site, nodeFolder } : otherwise(texts.oldNode(preset.name, least));
}
