import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { promisify } from 'node:util';
import { isFolder } from '../../shared/config/load.ts';
import type { Workspace } from '../../shared/config/schema.ts';
import { configTexts } from '../../shared/config/texts.ts';
import {
  findCommand,
  findProgram,
  loadPresets,
  type Preset,
  searchPath,
  stringEnvOf,
} from '../../shared/presets/presets.ts';
import { BrokenSettings, readRestrictions } from '../../shared/presets/restrictions.ts';
import { consentReasonOn, findInstalledRoute, routesToTry } from '../../shared/presets/routes.ts';
import { withoutCarakaVariables } from '../../shared/runtime/environment.ts';
import { oldAdapterWarning } from '../common/old-adapter.ts';
import { setupNotes } from '../common/setup-notes.ts';
import { type Check, type ContextWithConfig, NETWORK_TIMEOUT_MS, type Report } from './check.ts';
import { checkSandbox, isSandboxOn } from './sandbox.ts';
import { doctorTexts } from './texts.ts';

export const checkWorkspaces: Check<ContextWithConfig> = ({ config, language }, report) => {
  const texts = doctorTexts[language];
  for (const { slug, path } of config.workspaces) {
    try {
      accessSync(path, constants.R_OK | constants.W_OK | constants.X_OK);
      if (isFolder(path)) report.ok(`@${slug} ${path}`);
      else report.fail(texts.noFolder(slug, path));
    } catch {
      report.fail(isFolder(path) ? texts.unwritable(slug, path) : texts.noFolder(slug, path));
    }
  }
};

/** Runs the preset's sign-in check. Undefined if the preset has none, or if the check times out. */
async function isSignedIn({ signInCheck = [] }: Preset, variables: Record<string, string>, cwd: string) {
  const [name, ...args] = signInCheck;
  const program = name && findProgram(name);
  if (!program) return undefined;
  const env = { ...withoutCarakaVariables(process.env), PATH: searchPath(), ...variables };
  const signInProcess = promisify(execFile)(program, args, { cwd, env, timeout: NETWORK_TIMEOUT_MS });
  signInProcess.child.stdin?.end();
  return signInProcess.then(
    () => true,
    ({ killed }) => (killed ? undefined : false),
  );
}

async function checkAgent(context: ContextWithConfig, report: Report, preset: Preset, workspace: Workspace) {
  const { home, language } = context;
  const { slug } = workspace;
  const texts = doctorTexts[language];
  const { name, acp } = preset;
  const routes = routesToTry(preset, workspace).flatMap((id) => (preset[id] ? [{ id, recipe: preset[id] }] : []));
  const [preferredRoute] = routes;
  if (!preferredRoute) return report.fail(texts.noRoute(slug, name));
  const route = routes.find(({ id }) => findInstalledRoute(home, preset, id));
  if (route !== preferredRoute) {
    const isAcp = preferredRoute.id === 'acp';
    const requiredNodeVersion = isAcp && findCommand(home, preset, preferredRoute.recipe) && acp?.node;
    const problem = requiredNodeVersion
      ? texts.needsNode(name, requiredNodeVersion)
      : texts.noCommand(name, preferredRoute.recipe.command, isAcp ? acp?.package : undefined);
    report[route ? 'warn' : 'fail'](problem);
  }
  if (!route) return;
  const { recipe: routeSettings } = route;
  const adapterWarning = oldAdapterWarning(context, preset);
  if (adapterWarning) report.warn(adapterWarning);
  const consentReason = consentReasonOn(route.id, preset, workspace);
  if (consentReason) report.warn(texts.mayNotAsk(slug, name, consentReason.file));
  if (routeSettings.readsCredentials) report.warn(texts.readsCredentials(slug, name));
  const sandbox = await isSandboxOn(context, workspace);
  for (const note of setupNotes(language, preset, { ...workspace, sandbox, driver: route.id })) report.ok(note);
  await checkSandbox(context, report, { preset, workspace, route: route.id });
  try {
    readRestrictions(preset, workspace.path);
  } catch (error) {
    if (!(error instanceof BrokenSettings)) throw error;
    return report.fail(texts.brokenSettings(slug, name, error.file));
  }
  const isAgentSignedIn = await isSignedIn(preset, stringEnvOf(routeSettings), home.root);
  if (isAgentSignedIn === false) report.fail(texts.signedOut(name, preset.signIn));
  else report.ok(`@${slug} ${texts.agent(name, `${findCommand(home, preset, routeSettings)}`, isAgentSignedIn)}`);
}

export const checkAgents: Check<ContextWithConfig> = async (context, report) => {
  const { home, config, language } = context;
  const { presets, problems } = loadPresets(home, language);
  for (const problem of problems) report.fail(problem);
  const agentChecks = config.workspaces.map((workspace) => {
    const preset = presets.get(workspace.agent);
    return preset
      ? checkAgent(context, report, preset, workspace)
      : report.fail(
          configTexts[language].unknownAgent(workspace.slug, workspace.agent, [...presets.keys()].join(', ')),
        );
  });
  await Promise.all(agentChecks);
};
