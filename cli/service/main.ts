import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { Option } from 'commander';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { print, printError } from '../../shared/cli-kit/output.ts';
import { containsPath } from '../../shared/cli-kit/paths.ts';
import type { Context, Verb } from '../../shared/cli-kit/verb.ts';
import { findCommand, loadPresets } from '../../shared/presets/presets.ts';
import { checkConfig } from '../bridge/check.ts';
import { launchSettingsFor, secretVariableNames } from './launch.ts';
import { SERVICE_MANAGERS, serviceManagersFor } from './managers.ts';
import { serviceTexts } from './texts.ts';

/** Folders that macOS protects. A launchd service needs its own permission for them, even if the terminal has one. */
const MACOS_PROTECTED_FOLDERS = ['Documents', 'Desktop', 'Downloads'];

/**
 * Prints the unit (the service manager's file that starts Caraka) on standard output. All advice goes to standard
 * error, so that the unit can be redirected to a file.
 */
function printUnit(context: Context, name: (typeof SERVICE_MANAGERS)[number]) {
  const { home, language } = context;
  const texts = serviceTexts[language];
  const { workspaces } = checkConfig(context);
  const agentIds = workspaces.map(({ agent }) => agent);
  const { write: renderUnit, file, enable: enableCommand } = serviceManagersFor(home)[name];
  const launch = launchSettingsFor(home);
  print(renderUnit(launch));

  const omittedSecretNames = secretVariableNames();
  if (omittedSecretNames.length) printError(texts.withheld(omittedSecretNames.join(', '), home.secrets));
  for (const { slug, path } of name === 'launchd' ? workspaces : []) {
    const folder = MACOS_PROTECTED_FOLDERS.find((folder) => containsPath(join(homedir(), folder), path));
    if (folder) printError(texts.guardedFolder(slug, folder, process.execPath));
  }
  const installCommands = [
    `mkdir -p ${dirname(file)}`,
    `${commandLineFor(`service --print ${name}`)} > ${file}`,
    enableCommand,
  ];
  // Look for the agents on the PATH that the service will have.
  process.env.PATH = launch.environment.PATH;
  for (const preset of loadPresets(home).presets.values())
    if (agentIds.includes(preset.id) && !findCommand(home, preset)) printError(texts.noAgent(preset.name));
  printError(
    process.stdout.isTTY ? `\n${texts.install}\n  ${installCommands.join('\n  ')}` : texts.enable(file, enableCommand),
  );
}

export const defineVerb: Verb = (command, context) =>
  command
    .addOption(
      new Option('--print <manager>', serviceTexts[context.language].print)
        .choices(SERVICE_MANAGERS)
        .makeOptionMandatory(),
    )
    .examples('caraka service --print systemd > ~/.config/systemd/user/caraka.service')
    .action(({ print: name }) => printUnit(context, name));
