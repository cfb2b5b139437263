import { dirname } from 'node:path';
import { Option } from 'commander';
import { findCommand, loadPresets } from '../../shared/presets.ts';
import { operatorTexts } from '../../shared/texts/operator.ts';
import { checkConfig } from '../bridge/check.ts';
import { ownCommand } from '../hint.ts';
import { print, printError } from '../output.ts';
import type { Context, Verb } from '../verb.ts';
import { launchFor, withheldVariables } from './launch.ts';
import { MANAGERS, managersFor } from './managers.ts';

/** Only the unit goes to standard output. */
function printUnit(context: Context, name: (typeof MANAGERS)[number]) {
  const { home, language } = context;
  const t = operatorTexts[language].service;
  const agents = checkConfig(context).workspaces.map(({ agent }) => agent);
  const { write, file, enable } = managersFor(home)[name];
  const launch = launchFor(home);
  print(write(launch));

  const withheld = withheldVariables();
  if (withheld.length) printError(t.withheld(withheld.join(', '), home.secrets));
  const steps = [`mkdir -p ${dirname(file)}`, `${ownCommand(`service --print ${name}`)} > ${file}`, enable];
  // From here on, programs are sought as the service will seek them.
  process.env.PATH = launch.environment.PATH;
  for (const preset of loadPresets(home).presets.values())
    if (agents.includes(preset.id) && !findCommand(home, preset)) printError(t.noAgent(preset.name));
  printError(process.stdout.isTTY ? `\n${t.install}\n  ${steps.join('\n  ')}` : t.enable(file, enable));
}

export const define: Verb = (command, context) =>
  command
    .addOption(
      new Option('--print <manager>', operatorTexts[context.language].service.print)
        .choices(MANAGERS)
        .makeOptionMandatory(),
    )
    .examples('caraka service --print systemd > ~/.config/systemd/user/caraka.service')
    .action(({ print: name }) => printUnit(context, name));
