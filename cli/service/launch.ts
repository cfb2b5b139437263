// The command and environment to put in a unit, the file that tells a service manager such as systemd how to start
// Caraka. A service manager passes on none of the shell's environment.
import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Home, packageRoot } from '../../shared/base/home.ts';
import { isFolder } from '../../shared/config/load.ts';
import { findProgram, searchPath } from '../../shared/presets/presets.ts';
import { LOW_MEMORY_NODE_FLAGS } from '../bridge/processes.ts';

export interface LaunchSettings {
  command: string[];
  environment: Record<string, string>;
}

const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];
/**
 * Matches PATH entries that a reboot removes, such as the per-shell symlinks of the Node version manager fnm. Only
 * these are resolved to real paths. Other symlinks are kept, so that the service picks up upgrades.
 */
const PER_SHELL_FOLDER = /_multishells\/|^\/run\/user\//;
const FOLDER_ADDED_BY_NPM = /\/node_modules\/\.bin$|\/node-gyp-bin$/;

/** The variables that are copied into a unit: settings of Node, the network and version managers. */
const COPIED_VARIABLE_PATTERN =
  /^(LANG|TZ|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|XDG_(CONFIG|DATA)_HOME|(NVM|FNM|ASDF(_DATA)?|MISE_DATA|CLAUDE_CONFIG)_DIR|(VOLTA|PNPM|CODEX|JAVA|CARGO|RUSTUP)_HOME|(PYENV|RBENV|NODENV)_ROOT)$/i;
const SECRET_VARIABLE_PATTERN = /^CARAKA_\w+_(TOKEN|SECRET)$|_API_KEY$|_(O?AUTH)_TOKEN$/;

const listEnvironmentEntries = () =>
  Object.entries(process.env).filter((entry): entry is [string, string] => Boolean(entry[1]));
const isSecret = ([name, value]: [string, string]) =>
  SECRET_VARIABLE_PATTERN.test(name) || (/^https?_proxy$/i.test(name) && value.includes('@'));

/** The names of this shell's secret variables. They are left out of a unit, because any user can read it. */
export const secretVariableNames = () => listEnvironmentEntries().flatMap((entry) => (isSecret(entry) ? entry[0] : []));

const lastingPathFolders = () =>
  [...searchPath().split(delimiter), ...SYSTEM_FOLDERS]
    .filter((folder) => isFolder(folder) && !FOLDER_ADDED_BY_NPM.test(folder))
    .map((folder) => (PER_SHELL_FOLDER.test(folder) ? realpathSync(folder) : folder));

/** The path of the running Node. Its name on PATH is preferred, since that survives an upgrade. */
export function lastingNodePath() {
  const nodeOnPath = findProgram('node', lastingPathFolders().join(delimiter));
  return nodeOnPath && realpathSync(nodeOnPath) === process.execPath ? nodeOnPath : process.execPath;
}

export function launchSettingsFor(home: Home): LaunchSettings {
  return {
    command: [lastingNodePath(), ...LOW_MEMORY_NODE_FLAGS, join(packageRoot(), 'dist', 'caraka.cjs'), 'start'],
    environment: {
      PATH: [...new Set(lastingPathFolders())].join(delimiter),
      CARAKA_HOME: home.root,
      ...Object.fromEntries(
        listEnvironmentEntries().filter((entry) => COPIED_VARIABLE_PATTERN.test(entry[0]) && !isSecret(entry)),
      ),
    },
  };
}
