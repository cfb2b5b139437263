import { delimiter, join } from 'node:path';
import { packageRoot } from '../../../shared/base/home.ts';
import { searchPath } from '../../../shared/presets/presets.ts';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';

const CARAKA_PROCESS_VARIABLES = /^(PM2_|NODE_APP_INSTANCE$|NODE_CHANNEL_|MALLOC_ARENA_MAX$|INIT_CWD$)/;
/**
 * Matches the environment variables that pm2 and `npm start` set, which agents must not inherit. `npm_config_*` holds
 * the user's own settings, so only its install prefix matches.
 */
const SUPERVISOR_VARIABLES = /^(pm_|npm_(?!config_)|npm_config_\w*prefix$)/;

/**
 * Builds an agent's environment from the user's variables and the preset's. Leaves out the variables of Caraka, pm2 and
 * npm, and any that contain one of Caraka's secrets.
 */
export function agentEnvironment(presetVariables: Record<string, string>, secrets: string[]) {
  const inheritedVariables = Object.entries(process.env).filter(
    ([name]) => !CARAKA_PROCESS_VARIABLES.test(name) && !SUPERVISOR_VARIABLES.test(name),
  );
  // `npm start` puts Caraka's own node_modules/.bin at the front of PATH.
  const carakaBinFolder = join(packageRoot(), 'node_modules', '.bin');
  const PATH = searchPath()
    .split(delimiter)
    .filter((folder) => folder !== carakaBinFolder)
    .join(delimiter);
  const variables = Object.entries(
    withoutCarakaVariables({ ...Object.fromEntries(inheritedVariables), PATH, ...presetVariables }),
  );
  return Object.fromEntries(variables.filter(([, value]) => !secrets.some((secret) => value.includes(secret))));
}
