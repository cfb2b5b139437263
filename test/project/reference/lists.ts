// The pages that list the chat commands, the verbs of the `caraka` command and the bundled agents.
import { CHECKS } from '../../../cli/doctor/checks.ts';
import { VERBS } from '../../../cli/verbs.ts';
import { usageOf } from '../../../services/gateway/features/intake/commands.ts';
import { findHome } from '../../../shared/base/home.ts';
import { cliTexts } from '../../../shared/cli-kit/texts.ts';
import { CarakaCommand } from '../../../shared/cli-kit/verb.ts';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { COMMANDS } from '../../support/commands.ts';
import { commentsIn } from './comments.ts';
import { code, paragraphs, table } from './markdown.ts';

const sentence = (text: string) => text.replace(/^[a-z]/, (letter) => letter.toUpperCase()).replace(/\.?$/, '.');

function commandRow(command) {
  const aliases = [command.indonesian ?? [], command.aliases ?? []].flat().map((alias) => `/${alias}`);
  return [[usageOf(command), ...aliases].map(code).join(', '), command.about.en, command.needs ? 'operator' : 'anyone'];
}

export const commandsPage = () =>
  paragraphs(
    '# Chat commands',
    'This page is generated from the commands that `/help` lists. [Working in the chat](../chat.md) shows how to use them.\n"Anyone" means anyone whom Caraka serves, within their [role](../teams.md#roles).',
    table(['Command', 'What it does', 'Who'], COMMANDS.map(commandRow)),
  );

/** The sections of a verb and of the verbs under it, from what its `--help` prints. */
function sectionsOf(verb, heading = '##'): string[] {
  const help = verb.createHelp();
  let printed = '';
  verb.configureOutput({ writeOut: (text) => (printed += text) }).outputHelp();
  const examples = [...printed.matchAll(/^ {2}\$ (.*)/gm)].map(([, line]) => line);
  if (!examples.length) throw new Error(`Give ${help.commandUsage(verb)} an example.`);
  const subverbs = verb.commands.filter((subverb) => help.visibleCommands(verb).includes(subverb));
  const options = verb.options.filter(({ hidden }) => !hidden);
  const rows = [
    ...verb.registeredArguments.map((argument) => [code(argument.name()), help.argumentDescription(argument)]),
    ...options.map((option) => [code(option.flags), help.optionDescription(option)]),
  ].filter(([, meaning]) => meaning);
  return [
    paragraphs(
      `${heading} ${code(help.commandUsage(verb).replace(/ \[(options|command)\]/g, ''))}`,
      sentence(verb.description()),
      rows.length > 0 && table(['Argument or option', 'Meaning'], rows),
      (!subverbs.length || verb.registeredArguments.length > 0) && ['```sh', ...examples, '```'].join('\n'),
    ),
    ...subverbs.flatMap((subverb) => sectionsOf(subverb, '###')),
  ];
}

export async function cliPage() {
  const program = new CarakaCommand('en', 'caraka');
  for (const [name, load] of Object.entries(VERBS)) {
    if (name === 'welcome') continue;
    const verb = program.command(name).description(cliTexts.en.verbs[name]);
    (await load()).defineVerb(verb, { home: findHome(), language: 'en' });
  }
  const checks = commentsIn(['cli/doctor/checks.ts'], 'CHECKS');
  function checkRow(name: string) {
    if (!checks.has(name)) throw new Error(`Put a doc comment on ${name} in CHECKS.`);
    return [code(name), checks.get(name)];
  }
  return paragraphs(
    '# The caraka command',
    "This page is generated from each command's `--help`. [Running Caraka](../running.md#use-it-in-a-script) has the exit codes.",
    ...program.commands.flatMap((verb) => sectionsOf(verb)),
    '## What doctor checks',
    table(['Check', 'Looks at'], Object.keys(CHECKS).map(checkRow)),
  );
}

const LEVELS = { asking: 'Asks first', handshake: 'Handshake only', docs: 'Never run' };

export function agentsPage() {
  const presets = [...loadPresets({ presets: '/nonexistent' }).presets.values()].filter(({ id }) => id !== 'sample');
  const rows = Object.entries(LEVELS).flatMap(([level, label]) =>
    presets
      .filter(({ verified }) => verified === level)
      .map(({ id, name, acp, cli }) => [
        code(id),
        name,
        [acp && 'ACP', cli && 'CLI'].filter(Boolean).join(', '),
        label,
        [acp?.package && code(acp.package), acp?.node && `Node ${acp.node}+`].filter(Boolean).join(', '),
      ]),
  );
  return paragraphs(
    '# Bundled agents',
    'This page is generated from `presets/agents/`. [Agents](../agents.md#choose-an-agent) explains the levels under "Verified".',
    table(['Preset', 'Agent', 'Routes', 'Verified', 'Tried with'], rows),
    '## Files that make an agent need consent',
    ...presets.map(
      ({ name, acp }) => acp?.overriddenBy.length > 0 && `**${name}:** ${acp.overriddenBy.map(code).join(', ')}`,
    ),
  );
}
