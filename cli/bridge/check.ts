import { loadConfig, missingFolders } from '../../shared/config/load.ts';
import { SetupError } from '../../shared/errors.ts';
import { loadPresets } from '../../shared/presets.ts';
import { runningTexts } from '../../shared/texts/running.ts';
import { printError } from '../output.ts';
import type { Context } from '../verb.ts';

/** The config, if the services could work with it. Throws a SetupError, and warns of what affects only a part. */
export function checkConfig({ home, language }: Context) {
  const config = loadConfig(home);
  const { presets, problems } = loadPresets(
    home,
    undefined,
    config.workspaces.map(({ agent }) => agent),
  );
  const unknown = config.workspaces
    .filter(({ agent }) => !presets.has(agent))
    .map(({ slug, agent }) => runningTexts[language].unknownAgent(slug, agent, [...presets.keys()].join(', ')));
  if (unknown.length) throw new SetupError([...problems, ...unknown].join('\n'));
  const missing = missingFolders(home);
  if (missing.length === config.workspaces.length) throw new SetupError(missing.join('\n'));
  for (const warning of [...problems, ...missing]) printError(warning);
  return config;
}
