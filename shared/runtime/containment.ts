// Whether bubblewrap can contain agents on this machine. docs/containment.md says what containment protects.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import type { Language } from '../base/catalogue.ts';
import { findProgram, searchPath } from '../presets/presets.ts';
import { containmentTexts } from './containment-texts.ts';

export type Containment =
  | { state: 'on'; program: string }
  /**
   * `off`: the config disables containment. `unsupported`: the system is not Linux. `missing`: bubblewrap is not
   * installed.
   */
  | { state: 'off' | 'unsupported' | 'missing' }
  /** `detail` is bubblewrap's error message. */
  | { state: 'broken'; detail: string };

const PROBE_TIMEOUT_MS = 5000;

/**
 * The Linux capabilities that an agent keeps when Caraka runs as root: enough for ordinary builds. With full root
 * capabilities, the agent could undo the mounts that hide Caraka's files.
 */
const ROOT_CAPABILITIES =
  'CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETFCAP NET_BIND_SERVICE NET_RAW SYS_CHROOT';

/** bubblewrap's flags for a sandbox that sees the whole file system, but no process outside it. */
export const BUBBLEWRAP_BASE_FLAGS = [
  ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--cap-drop', 'ALL'],
  ...(process.getuid?.() === 0 ? ROOT_CAPABILITIES.split(' ').flatMap((name) => ['--cap-add', `CAP_${name}`]) : []),
];

/** PATH with /usr/bin first, since an agent could plant a fake bubblewrap in a writable folder of the user's PATH. */
const systemFirstPath = () => ['/usr/bin', searchPath()].join(delimiter);

/**
 * Checks that containment works by starting an empty sandbox. Even if bubblewrap is installed, the kernel, a container
 * or AppArmor may block it.
 */
export function probeContainment(isEnabled: boolean, path = systemFirstPath()): Containment {
  if (!isEnabled) return { state: 'off' };
  if (process.platform !== 'linux') return { state: 'unsupported' };
  const program = findProgram('bwrap', path);
  if (!program) return { state: 'missing' };
  const options = { env: {}, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS } as const;
  const { status, stderr, error } = spawnSync(program, [...BUBBLEWRAP_BASE_FLAGS, '/bin/sh', '-c', ':'], options);
  if (status === 0) return { state: 'on', program };
  return { state: 'broken', detail: error?.message ?? (stderr.split('\n')[0] || `exit ${status}`) };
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

/** The command that the user can type to install bubblewrap. Caraka never runs it. */
export function installCommand(path = searchPath()) {
  const installPrefix = Object.entries(INSTALL_COMMANDS).find(([manager]) => findProgram(manager, path))?.[1];
  return installPrefix && `${process.getuid?.() === 0 ? '' : 'sudo '}${installPrefix} bubblewrap`;
}

/** Says in plain text whether agents are contained and, if they are not, how to fix that. */
export function describeContainment(containment: Containment, language: Language) {
  const texts = containmentTexts[language];
  if (containment.state === 'missing') return texts.missing(installCommand());
  return containment.state === 'broken' ? texts.broken(containment.detail) : texts[containment.state];
}
