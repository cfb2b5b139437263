// Whether bubblewrap can contain agents on this machine. docs/containment.md says what containment protects.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import type { Language } from '../base/catalogue.ts';
import { findProgram, searchPath } from '../presets/presets.ts';
import { containmentTexts } from './containment-texts.ts';

export type Containment =
  | { state: 'on'; program: string }
  /** `off` by the setting, `unsupported` on anything but Linux, `missing` until the package is installed. */
  | { state: 'off' | 'unsupported' | 'missing' }
  /** `detail` is bubblewrap's error message. */
  | { state: 'broken'; detail: string };

const PROBE_MS = 5000;

/**
 * With all its capabilities, root could unmount what hides Caraka's files. It keeps those that
 * ordinary builds need.
 */
const ROOT_CAPABILITIES =
  'CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETFCAP NET_BIND_SERVICE NET_RAW SYS_CHROOT';

/** A sandbox that sees the whole file system, but no other process. */
export const BASE_FLAGS = [
  ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--cap-drop', 'ALL'],
  ...(process.getuid?.() === 0 ? ROOT_CAPABILITIES.split(' ').flatMap((name) => ['--cap-add', `CAP_${name}`]) : []),
];

/** The system's own bubblewrap comes first, since an agent can write to the folders of the user's PATH. */
const systemFirst = () => ['/usr/bin', searchPath()].join(delimiter);

/** Starts one empty sandbox, since kernels, containers and AppArmor can each forbid an installed bubblewrap. */
export function probeContainment(wanted: boolean, path = systemFirst()): Containment {
  if (!wanted) return { state: 'off' };
  if (process.platform !== 'linux') return { state: 'unsupported' };
  const program = findProgram('bwrap', path);
  if (!program) return { state: 'missing' };
  const options = { env: {}, encoding: 'utf8', timeout: PROBE_MS } as const;
  const { status, stderr, error } = spawnSync(program, [...BASE_FLAGS, '/bin/sh', '-c', ':'], options);
  if (status === 0) return { state: 'on', program };
  return { state: 'broken', detail: error?.message ?? (stderr.split('\n')[0] || `exit ${status}`) };
}

/** The install command of each package manager. Looking for the manager also covers a distribution's derivatives. */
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
  const install = Object.entries(INSTALL_COMMANDS).find(([manager]) => findProgram(manager, path))?.[1];
  return install && `${process.getuid?.() === 0 ? '' : 'sudo '}${install} bubblewrap`;
}

/** Plain text: whether agents are contained and, if not, what to do about it. */
export function describeContainment(containment: Containment, language: Language) {
  const texts = containmentTexts[language];
  if (containment.state === 'missing') return texts.missing(installCommand());
  return containment.state === 'broken' ? texts.broken(containment.detail) : texts[containment.state];
}
