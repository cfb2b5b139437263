// Whether bubblewrap can contain agents on this machine. docs/containment.md says what that gives.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import type { Language } from '../base/catalogue.ts';
import { findProgram, searchPath } from '../presets/presets.ts';
import { containmentTexts } from './containment-texts.ts';

export type Containment =
  | { state: 'on'; program: string }
  /** `off` by the setting, `unsupported` on anything but Linux, `missing` until the package is installed. */
  | { state: 'off' | 'unsupported' | 'missing' }
  /** `detail` is bubblewrap's own complaint. */
  | { state: 'broken'; detail: string };

const PROBE_MS = 5000;

/** Root would keep the power to unmount what hides Caraka. It is left with what its files and builds need. */
const ROOT_KEEPS = 'CHOWN DAC_OVERRIDE FOWNER FSETID KILL SETGID SETUID SETFCAP NET_BIND_SERVICE NET_RAW SYS_CHROOT';

/** The whole machine as it is, but for other processes. */
export const BASE_FLAGS = [
  ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', '--cap-drop', 'ALL'],
  ...(process.getuid?.() === 0 ? ROOT_KEEPS.split(' ').flatMap((name) => ['--cap-add', `CAP_${name}`]) : []),
];

/** The system's own copy comes first, since an agent can write to the folders of the user's PATH. */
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

/** The package manager tells the distribution, and its derivatives too. */
const INSTALLS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  yum: 'yum install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
  'xbps-install': 'xbps-install',
  emerge: 'emerge',
};

/** What the user types to get the package. Caraka never runs it. */
export function installCommand(path = searchPath()) {
  const install = Object.entries(INSTALLS).find(([manager]) => findProgram(manager, path))?.[1];
  return install && `${process.getuid?.() === 0 ? '' : 'sudo '}${install} bubblewrap`;
}

/** Plain text: whether agents are contained and, if not, what to do about it. */
export function describeContainment(containment: Containment, language: Language) {
  const texts = containmentTexts[language];
  if (containment.state === 'missing') return texts.missing(installCommand());
  return containment.state === 'broken' ? texts.broken(containment.detail) : texts[containment.state];
}
