// Helpers for the system programs that confine agents: a test of bubblewrap, and install commands for missing programs.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { findProgram, searchPath } from './presets.ts';

const PROBE_TIMEOUT_MS = 5000;

export const isRoot = () => process.getuid?.() === 0;

/**
 * The Linux capabilities that an agent keeps when Caraka runs as root: enough for ordinary builds. With full root
 * capabilities, the agent could undo the mounts that hide Caraka's files.
 */
const ROOT_CAPABILITIES =
  'CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETFCAP NET_BIND_SERVICE NET_RAW SYS_CHROOT';

/** bubblewrap's flags for containment: the agent sees the whole file system, but no process other than its own. */
export const BUBBLEWRAP_BASE_FLAGS = [
  ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--cap-drop', 'ALL'],
  ...(isRoot() ? ROOT_CAPABILITIES.split(' ').flatMap((name) => ['--cap-add', `CAP_${name}`]) : []),
];

/** PATH with /usr/bin first, since an agent could plant a fake bubblewrap in a writable folder of the user's PATH. */
export const systemFirstPath = () => ['/usr/bin', searchPath()].join(delimiter);

/** Runs a command in bubblewrap, by default an empty one. Returns a line of its error, or undefined if it worked. */
export function bubblewrapError(
  program: string,
  flags: string[],
  argv = ['/bin/sh', '-c', ':'],
  env: NodeJS.ProcessEnv = {},
) {
  const options = { env, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS } as const;
  const { status, stderr, error } = spawnSync(program, [...flags, ...argv], options);
  if (status === 0) return undefined;
  return error?.message ?? (/^Error.*/m.exec(stderr)?.[0] || stderr.split('\n')[0] || `exit ${status}`);
}

/**
 * The install command of each package manager. Detecting the manager, not the distribution, also covers derived
 * distributions.
 */
const INSTALL_COMMANDS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  yum: 'yum install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
  'xbps-install': 'xbps-install',
  emerge: 'emerge',
};

/** The command that the user can type to install the programs. Caraka never runs it. */
export function installCommand(programs: string[], path = searchPath()) {
  const installPrefix = Object.entries(INSTALL_COMMANDS).find(([manager]) => findProgram(manager, path))?.[1];
  const packages = programs.map((program) => (program === 'bwrap' ? 'bubblewrap' : program));
  return installPrefix && `${isRoot() ? '' : 'sudo '}${installPrefix} ${packages.join(' ')}`;
}
