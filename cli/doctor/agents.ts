import { execFile } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { promisify } from 'node:util';
import { isFolder } from '../../shared/config/load.ts';
import { findCommand, findProgram, loadPresets, type Preset, searchPath } from '../../shared/presets.ts';
import { doctorTexts } from '../../shared/texts/doctor.ts';
import { runnerTexts } from '../../shared/texts/runner.ts';
import { runningTexts } from '../../shared/texts/running.ts';
import { type Check, type Configured, NETWORK_MS } from './check.ts';

export const checkWorkspaces: Check<Configured> = ({ config, language }, report) => {
  const t = doctorTexts[language];
  for (const { slug, path } of config.workspaces) {
    try {
      accessSync(path, constants.R_OK | constants.W_OK | constants.X_OK);
      if (isFolder(path)) report.ok(`@${slug} ${path}`);
      else report.fail(t.noFolder(slug, path));
    } catch {
      report.fail(isFolder(path) ? t.unwritable(slug, path) : t.noFolder(slug, path));
    }
  }
};

/** Undefined if there is no way to tell without spending a prompt. */
async function isSignedIn({ signInCheck = [], acp }: Preset, cwd: string) {
  const [name, ...args] = signInCheck;
  const program = name && findProgram(name);
  if (!program) return undefined;
  const inherited = Object.entries(process.env).filter(([variable]) => !variable.startsWith('CARAKA_'));
  const env = { ...Object.fromEntries(inherited), PATH: searchPath(), ...acp.env };
  const running = promisify(execFile)(program, args, { cwd, env, timeout: NETWORK_MS });
  running.child.stdin?.end();
  return running.then(
    () => true,
    ({ killed }) => (killed ? undefined : false),
  );
}

export const checkAgents: Check<Configured> = async ({ home, config, language }, report) => {
  const t = doctorTexts[language];
  const { presets, problems } = loadPresets(home, language);
  for (const problem of problems) report.fail(problem);
  for (const [id, slug] of new Map(config.workspaces.map(({ agent, slug }) => [agent, slug]))) {
    const preset = presets.get(id);
    const command = preset && findCommand(home, preset);
    if (!preset) report.fail(runningTexts[language].unknownAgent(slug, id, [...presets.keys()].join(', ')));
    else if (!preset.acp.asksPermission) report.fail(runnerTexts[language].mayNotAsk(preset.name));
    else if (!command) report.fail(t.noCommand(preset.name, preset.acp.command, preset.acp.package));
    else {
      const signedIn = await isSignedIn(preset, home.root);
      if (signedIn === false) report.fail(t.signedOut(preset.name, preset.signIn));
      else report.ok(t.agent(preset.name, command, signedIn));
    }
  }
};
