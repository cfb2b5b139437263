import { delimiter, join } from 'node:path';
import { packageRoot } from '../../../shared/base/home.ts';
import { searchPath } from '../../../shared/presets/presets.ts';
import { withoutCarakaVariables } from '../../../shared/runtime/environment.ts';

const OURS = /^(PM2_|NODE_APP_INSTANCE$|NODE_CHANNEL_|MALLOC_ARENA_MAX$|INIT_CWD$)/;
/** What pm2 and `npm start` hand down. npm's config is the user's, but for the folder that it would install into. */
const SUPERVISORS = /^(pm_|npm_(?!config_)|npm_config_\w*prefix$)/;

/** The user's environment and the preset's, without anything that belongs to Caraka or to what started it. */
export function agentEnvironment(preset: Record<string, string>, secrets: string[]) {
  const inherited = Object.entries(process.env).filter(([name]) => !OURS.test(name) && !SUPERVISORS.test(name));
  // `npm start` puts our own tools ahead of the user's.
  const ourTools = join(packageRoot(), 'node_modules', '.bin');
  const PATH = searchPath()
    .split(delimiter)
    .filter((folder) => folder !== ourTools)
    .join(delimiter);
  const all = Object.entries(withoutCarakaVariables({ ...Object.fromEntries(inherited), PATH, ...preset }));
  return Object.fromEntries(all.filter(([, value]) => !secrets.some((secret) => value.includes(secret))));
}
