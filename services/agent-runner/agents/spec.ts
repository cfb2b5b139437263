// Works out how to start an agent in a workspace: its preset, route, command and restrictions.

import { resolve } from 'node:path';
import { findCommand, loadPresets, type Preset } from '../../../shared/presets/presets.ts';
import { BrokenSettings, type Restrictions, readRestrictions } from '../../../shared/presets/restrictions.ts';
import { consentReasonOn, findInstalledRoute, type Route, routesToTry } from '../../../shared/presets/routes.ts';
import { presetTexts } from '../../../shared/presets/texts.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ConsentReason } from '../../../shared/wire/runner.ts';
import { Problem } from '../base/problem.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { Checkout } from '../workspaces/find.ts';
import { agentTexts } from './texts.ts';

interface RouteSpec<RouteName extends Route> {
  workspace: Checkout;
  route: RouteName;
  preset: Preset & Required<Pick<Preset, RouteName>>;
  /** The absolute path of the route's command. */
  command: string;
  bypass: boolean;
  /** Set only if the agent's commands are confined. */
  sandbox?: Sandbox;
  /**
   * The digest of the repository's hooks, MCP servers and helper commands that the operator had turned on when this
   * spec was made.
   */
  grantedCode?: string;
  /** The deny and ask rules that the agent's settings files had when this spec was made. */
  restrictions: Restrictions[];
  /** The folder of a Node binary that meets the preset's minimum version, if the preset names one. */
  nodeFolder?: string;
  /** Why the agent needed consent when this spec was made, if it did. */
  consentReason?: ConsentReason;
  /**
   * Why the agent runs on the CLI route instead of ACP, as markdown in the user's language. Unset if it did not fall
   * back.
   */
  fallbackReason?: string;
}
export type AcpSpec = RouteSpec<'acp'>;
export type CliSpec = RouteSpec<'cli'>;
export type AgentSpec = AcpSpec | CliSpec;

/** Whether one process of the agent may open only one session. */
export const hasOneSessionPerProcess = (spec: AgentSpec) => spec.route === 'acp' && spec.preset.acp.oneSession;

/**
 * An agent that is not known to ask before it acts needs the sender's consent to run. This says why, or is undefined if
 * the agent needs none. One reason is a settings file that can turn off the agent's permission requests, whether that
 * file exists now or existed when the agent started.
 */
export function consentReasonFor(spec: AgentSpec): ConsentReason | undefined {
  return spec.consentReason ?? consentReasonOn(spec.route, spec.preset, spec.workspace);
}

/** Reads the preset files on each call, so that a new or edited preset needs no restart. */
export function findPreset({ config, home, log }: Service, agent: string) {
  const { presets, problems } = loadPresets(home, config.language, [agent]);
  for (const problem of problems) log.warn('bad preset', { problem });
  const preset = presets.get(agent);
  if (!preset) throw new Problem(agentTexts[config.language].noPreset(agent, [...presets.keys()], problems));
  return preset;
}

export function loadRestrictions({ config }: Service, preset: Preset, { path, fork }: Checkout) {
  try {
    return readRestrictions(preset, path, fork && resolve(fork.main, fork.prefix));
  } catch (error) {
    if (!(error instanceof BrokenSettings)) throw error;
    throw new Problem(presetTexts[config.language].brokenSettings(preset.name, error.file));
  }
}

type SpecRequest = Pick<RouteSpec<never>, 'workspace' | 'preset' | 'bypass'>;

function specForRoute(service: Service, { workspace, preset, bypass }: SpecRequest, route: Route) {
  const installation = findInstalledRoute(service.home, preset, route);
  if (!installation) return undefined;
  const restrictions = loadRestrictions(service, preset, workspace);
  const spec = { workspace, preset, route, ...installation, bypass, restrictions } as AgentSpec;
  return { ...spec, consentReason: consentReasonFor(spec) };
}

/**
 * The spec for the CLI route after ACP failed. Undefined if the workspace forces a route or the agent has no CLI route.
 */
export function cliFallback(service: Service, request: SpecRequest, fallbackReason: string): AgentSpec | undefined {
  const [, route] = routesToTry(request.preset, request.workspace);
  const spec = route && specForRoute(service, request, route);
  return spec && { ...spec, fallbackReason };
}

export function findSpec(service: Service, workspace: Checkout, agent: string, bypass: boolean): AgentSpec {
  const { language } = service.config;
  const preset = findPreset(service, agent);
  const request = { workspace, preset, bypass };
  const [route] = routesToTry(preset, workspace);
  const routeConfig = preset[route];
  if (!routeConfig) throw new Problem(agentTexts[language].noRoute(preset.name, route));
  const spec = specForRoute(service, request, route);
  if (spec) return spec;

  const texts = agentTexts[language];
  const pinnedPackage = 'package' in routeConfig ? routeConfig.package : undefined;
  const minNode = 'node' in routeConfig ? routeConfig.node : undefined;
  const problemText =
    minNode && findCommand(service.home, preset, routeConfig)
      ? texts.oldNode(preset.name, minNode)
      : texts.noCommand(preset.name, routeConfig.command, pinnedPackage && preset.id);
  const fallbackSpec = cliFallback(service, request, problemText);
  if (!fallbackSpec) throw new Problem(problemText);
  return fallbackSpec;
}
