// `caraka agents`: which presets there are, installing one's package, and trying it out.

import { join } from 'node:path';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { installPackage } from '../../shared/cli-kit/install.ts';
import { installTexts } from '../../shared/cli-kit/install-texts.ts';
import { columns, escapeControls, print, printError } from '../../shared/cli-kit/output.ts';
import { withProgress } from '../../shared/cli-kit/progress.ts';
import { cliTexts } from '../../shared/cli-kit/texts.ts';
import { type Context, Refusal, type Verb } from '../../shared/cli-kit/verb.ts';
import { discoverAgents } from '../../shared/presets/discover.ts';
import { loadPresets, preferredRoute } from '../../shared/presets/presets.ts';
import { agentTexts } from './texts.ts';

function readPresets({ home, language }: Context) {
  const { presets, problems } = loadPresets(home, language);
  for (const problem of problems) printError(escapeControls(problem));
  return presets;
}

function requirePreset(context: Context, id: string) {
  const presets = readPresets(context);
  const preset = presets.get(id);
  if (!preset)
    throw new Refusal(initTexts[context.language].agent.unknown(escapeControls(id), [...presets.keys()].join(', ')));
  return preset;
}

function listAgents(context: Context, { json = false }) {
  const texts = agentTexts[context.language];
  const agents = discoverAgents(context.home, readPresets(context)).map(({ preset, presence }) => ({
    id: preset.id,
    name: preset.name,
    presence,
    verified: preset.verified ?? null,
    package: preset.acp?.package ?? null,
  }));
  if (json) return print(JSON.stringify(agents, null, 2));
  const rows = agents.map(({ id, name, presence, verified, package: pinnedPackage }) => [
    id,
    escapeControls(name),
    presence === 'absent' && pinnedPackage ? texts.installable : texts.presence[presence],
    verified ? texts.verified[verified] : '-',
  ]);
  print(columns([texts.columns, ...rows]).join('\n'));
  print(`\n${texts.next(commandLineFor('agents install <id>'), commandLineFor('agents test <id>'))}`);
}

async function installAgent(context: Context, id: string) {
  const { language } = context;
  const texts = initTexts[language].agent;
  const preset = requirePreset(context, id);
  const pinnedPackage = preset.acp?.package;
  if (!pinnedPackage) throw new Refusal(installTexts[language].noPackage(preset.name, preferredRoute(preset).command));
  await withProgress(texts.installing(pinnedPackage), () =>
    installPackage(join(context.home.agents, preset.id), pinnedPackage, language),
  );
  print(texts.installed(pinnedPackage));
  if (preset.signIn) print(texts.signIn(preset.name, preset.signIn));
}

export const defineVerb: Verb = (command, context) => {
  const { language } = context;
  const { help } = agentTexts[language];
  command
    .command('list', { isDefault: true })
    .description(help.list)
    .option('--json', cliTexts[language].json)
    .examples('caraka agents list --json')
    .action((options) => listAgents(context, options));
  command
    .command('install <id>')
    .description(help.install)
    .examples('caraka agents install <id>')
    .action((id) => installAgent(context, id));
  command
    .command('test <id>')
    .description(help.test)
    .examples('caraka agents test <id>')
    .action(async (id) => (await import('./test.ts')).testAgent(context, requirePreset(context, id)));
  command.examples('caraka agents list', 'caraka agents install <id>', 'caraka agents test <id>');
};
