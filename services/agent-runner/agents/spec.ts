// Which agent runs where, and the reasons why it may not.

import { resolve } from 'node:path';
import { findCommand, loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import { BrokenSettings, type Restrictions, readRestrictions } from '../../../shared/presets/restrictions.ts';
import { findInstalled, type Route, routesToTry } from '../../../shared/presets/routes.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import { Problem } from '../base/problem.ts';
import type { Checkout } from '../workspaces/find.ts';
import { doubtAbout } from './consent.ts';
import { agentTexts } from './texts.ts';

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
  const installed = findInstalled(service.home, preset, route);
  if (!installed) return undefined;
  const restrictions = restrictionsAt(service, preset, workspace);
  const site = { workspace, preset, route, ...installed, bypass, restrictions } as Site;
  return { ...site, doubt: doubtAbout(site) };
}

/** The CLI route in place of ACP, unless the workspace forces a route or there is none. */
export function fallBack(service: Service, wanted: Wanted, fell: string): Site | undefined {
  const [, route] = routesToTry(wanted.preset, wanted.workspace);
  const site = route && siteOn(service, wanted, route);
  return site && { ...site, fell };
}

export function findSite(service: Service, workspace: Checkout, agent: string, bypass: boolean): Site {
  const { language } = service.config;
  const preset = findPreset(service, agent);
  const wanted = { workspace, preset, bypass };
  const [route] = routesToTry(preset, workspace);
  const recipe = preset[route];
  if (!recipe) throw new Problem(agentTexts[language].noRoute(preset.name, route));
  const site = siteOn(service, wanted, route);
  if (site) return site;

  const texts = agentTexts[language];
  const pinned = 'package' in recipe ? recipe.package : undefined;
  const minNode = 'node' in recipe ? recipe.node : undefined;
  const why =
    minNode && findCommand(service.home, preset, recipe)
      ? texts.oldNode(preset.name, minNode)
      : texts.noCommand(preset.name, recipe.command, pinned && preset.id);
  const fallback = fallBack(service, wanted, why);
  if (!fallback) throw new Problem(why);
  return fallback;
}
