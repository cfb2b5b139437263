// Runs git on a repository of Caraka's own, which stores the contents of a checkout's checkpoints.
import { type Git, gitIn } from './git.ts';

const GIT_SETTINGS = {
  'core.bare': 'false',
  'core.compression': '1',
  // Git would otherwise check files on every core, and delay the bridge.
  'core.preloadIndex': 'false',
  'core.protectNTFS': 'false',
  'core.protectHFS': 'false',
  'core.attributesFile': '/dev/null',
  'fastimport.unpackLimit': '0',
};
/** The user's own settings, such as `core.trustCtime`, must not change what a checkpoint sees. */
const NO_USER_CONFIG = { HOME: '/dev/null', XDG_CONFIG_HOME: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

export function gitOfStore(folder: string): Git {
  const git = gitIn(folder, GIT_SETTINGS);
  return (args, { input, env } = {}) => git(args, { input, env: { ...NO_USER_CONFIG, ...env } });
}
