import { CHANNELS } from '../../services/channels.ts';
import { messageOf, SetupError } from '../../shared/base/errors.ts';
import type { Home } from '../../shared/base/home.ts';
import { printError } from '../../shared/cli-kit/output.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { loadConfig, missingFolders } from '../../shared/config/load.ts';
import type { Config } from '../../shared/config/schema.ts';
import { configTexts } from '../../shared/config/texts.ts';
import { loadPresets } from '../../shared/presets/presets.ts';
import { readKey, readSecret, TITEN_KEY } from '../../shared/secrets/secrets.ts';
import { enrolledMachines } from '../../shared/wire/enrolment.ts';
import { oldAdapterWarning } from '../common/old-adapter.ts';
import { refuseInaccessibleFiles } from './access.ts';

/** Reports a missing or malformed Titen key. Without this warning, tasks would silently run with no memory. */
function titenKeyProblems(home: Home, { memory }: Config) {
  try {
    if (memory.provider === 'titen') readSecret(home, TITEN_KEY);
    return [];
  } catch (error) {
    return [messageOf(error)];
  }
}

/** Returns the config, or throws a SetupError if the services could not run with it. Lesser problems are printed. */
export function checkConfig({ home, language }: Context) {
  refuseInaccessibleFiles({ home, language });
  const config = loadConfig(home, CHANNELS);
  readKey(home);
  const { presets, problems } = loadPresets(
    home,
    undefined,
    config.workspaces.map(({ agent }) => agent),
  );
  const unknownAgents = config.workspaces
    .filter(({ agent }) => !presets.has(agent))
    .map(({ slug, agent }) => configTexts[language].unknownAgent(slug, agent, [...presets.keys()].join(', ')));
  if (unknownAgents.length) throw new SetupError([...problems, ...unknownAgents].join('\n'));
  const missingFolderProblems = missingFolders(home, CHANNELS);
  const hasNoFolder = missingFolderProblems.length > 0 && missingFolderProblems.length === config.workspaces.length;
  // A gateway must start for the sake of its other machines.
  if (hasNoFolder && (config.gateway || !enrolledMachines(home).length))
    throw new SetupError(missingFolderProblems.join('\n'));
  const oldAdapters = [...presets.values()]
    .filter(({ id }) => config.workspaces.some(({ agent }) => agent === id))
    .flatMap((preset) => oldAdapterWarning({ home, language }, preset) ?? []);
  const warnings = [...problems, ...missingFolderProblems, ...oldAdapters, ...titenKeyProblems(home, config)];
  for (const warning of warnings) printError(warning);
  return config;
}
