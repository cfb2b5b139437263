// The command and environment for a unit. A service manager starts Caraka with none of the shell's environment.
import { realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Home, packageRoot } from '../../shared/base/home.ts';
import { isFolder } from '../../shared/config/load.ts';
import { findProgram, searchPath } from '../../shared/presets/presets.ts';
import { LEAN_FLAGS } from '../bridge/processes.ts';

export interface Launch {
  command: string[];
  environment: Record<string, string>;
}

const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];
/**
 * fnm gives each shell a symlink that a reboot removes, so those are resolved. Other symlinks stay, to
 * follow upgrades.
 */
const SHORT_LIVED = /_multishells\/|^\/run\/user\//;
const ADDED_BY_NPM = /\/node_modules\/\.bin$|\/node-gyp-bin$/;

/** The variables that are copied into a unit: settings of Node, the network and version managers. */
const COPIED =
  /^(LANG|TZ|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(HTTPS?|NO)_PROXY|XDG_(CONFIG|DATA)_HOME|(NVM|FNM|ASDF(_DATA)?|MISE_DATA|CLAUDE_CONFIG)_DIR|(VOLTA|PNPM|CODEX|JAVA|CARGO|RUSTUP)_HOME|(PYENV|RBENV|NODENV)_ROOT)$/i;
const SECRET = /^CARAKA_\w+_(TOKEN|SECRET)$|_API_KEY$|_(O?AUTH)_TOKEN$/;

const variables = () => Object.entries(process.env).filter((entry): entry is [string, string] => Boolean(entry[1]));
const isSecret = ([name, value]: [string, string]) =>
  SECRET.test(name) || (/^https?_proxy$/i.test(name) && value.includes('@'));

/** The names of this shell's secret variables. They are left out of a unit, because any user can read it. */
export const withheldVariables = () => variables().flatMap((entry) => (isSecret(entry) ? entry[0] : []));

export function launchFor(home: Home): Launch {
  const folders = [...searchPath().split(delimiter), ...SYSTEM_FOLDERS]
    .filter((folder) => isFolder(folder) && !ADDED_BY_NPM.test(folder))
    .map((folder) => (SHORT_LIVED.test(folder) ? realpathSync(folder) : folder));
  const onPath = findProgram('node', folders.join(delimiter));
  const isThisNode = onPath && realpathSync(onPath) === process.execPath;
  return {
    command: [
      isThisNode ? onPath : process.execPath,
      ...LEAN_FLAGS,
      join(packageRoot(), 'dist', 'caraka.cjs'),
      'start',
    ],
    environment: {
      PATH: [...new Set(folders)].join(delimiter),
      CARAKA_HOME: home.root,
      ...Object.fromEntries(variables().filter((entry) => COPIED.test(entry[0]) && !isSecret(entry))),
    },
  };
}
