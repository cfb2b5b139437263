// What a confined service sees of the machine: only what Node needs to run Caraka's code and to reach the network.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { expandTilde, findHome, type Home, packageRoot } from '../../../shared/base/home.ts';
import { isInFolder } from '../../../shared/base/paths.ts';
import type { Config } from '../../../shared/config/schema.ts';
import { isRoot } from '../../../shared/presets/programs.ts';
import { NAME_SERVICE_FILES } from '../../../shared/runtime/confined.ts';
import { pathsOfPrograms } from './programs.ts';

const LIBRARY_PATHS = [
  ...['/usr/lib', '/usr/lib64', '/usr/share', '/lib', '/lib64', '/etc/ld.so.cache'],
  ...['/nix/store', '/gnu/store', '/home/linuxbrew/.linuxbrew'],
];

/** These are named one by one, because /etc also holds private keys, and a service that runs as root owns them. */
const NETWORK_PATHS = [
  ...NAME_SERVICE_FILES,
  ...['/etc/nsswitch.conf', '/etc/host.conf', '/etc/gai.conf'],
  ...['/etc/ssl/certs', '/etc/ssl/cert.pem', '/etc/ssl/openssl.cnf', '/etc/ca-certificates', '/etc/crypto-policies'],
  ...['/etc/pki/ca-trust', '/etc/pki/tls/certs', '/etc/pki/tls/cert.pem', '/etc/pki/tls/openssl.cnf'],
  ...['/usr/local/share/ca-certificates', '/var/lib/ca-certificates'],
];

const PATH_VARIABLES = ['LD_LIBRARY_PATH', 'OPENSSL_CONF', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'NODE_EXTRA_CA_CERTS'];

/** Matches each absolute path in NODE_OPTIONS, with or without quotes. */
const PATH_IN_OPTIONS = /(?<=")\/[^"]*(?=")|(?<=[\s=])\/\S+/g;

/** The folders of the libraries that this Node has loaded, wherever it was installed. */
const nodeLibraryFolders = () =>
  (readFileSync('/proc/self/maps', 'utf8').match(/\/.*\.so[.\d]*$/gm) ?? []).map(dirname);

/** Caraka's bundles and packages. In an installed copy the packages may be anywhere in the outermost node_modules. */
function codePaths() {
  const [installFolder] = /^.*?\/node_modules(?=\/)/.exec(packageRoot()) ?? [];
  return installFolder ? [installFolder] : ['dist', 'node_modules'].map((name) => join(packageRoot(), name));
}

const pathsNamedIn = (environment: NodeJS.ProcessEnv) => [
  ...PATH_VARIABLES.flatMap((name) => environment[name]?.split(delimiter) ?? []),
  ...(environment.NODE_OPTIONS?.match(PATH_IN_OPTIONS) ?? []),
];

const existing = (paths: (string | undefined)[]) => [
  ...new Set(paths.flatMap((path) => (path && isAbsolute(path) && existsSync(path) ? resolve(path) : []))),
];

const outermostFirst = (paths: string[]) => paths.toSorted((first, second) => first.length - second.length);

/** The folders that must stay hidden even if they lie in a visible one, by their real paths. */
function privateFolders(home: Home, config: Pick<Config, 'workspaces' | 'projectRoots'>) {
  const folders = [
    ...[homedir(), home.root, findHome('').root, process.env.PM2_HOME],
    ...config.workspaces.map(({ path }) => path),
    ...(config.projectRoots ?? []).map((path) => resolve(home.root, expandTilde(path))),
  ];
  return outermostFirst(existing(folders).map((folder) => realpathSync(folder)));
}

/** Lists the mounts, outer ones first. Caraka's home is an empty folder, for the caller to fill. */
function planMounts(home: Home, visiblePaths: string[], hiddenFolders: string[]) {
  const mounts: { path: string; isVisible: boolean }[] = [];
  const isVisible = (path: string) => mounts.findLast((mount) => isInFolder(path, mount.path))?.isVisible;
  for (const path of outermostFirst([home.root, ...visiblePaths])) {
    if (path === home.root) mounts.push({ path, isVisible: false });
    if (path === home.root || isVisible(path)) continue;
    const realPath = realpathSync(path);
    if (hiddenFolders.includes(realPath)) continue;
    mounts.push({ path, isVisible: true });
    for (const folder of hiddenFolders.filter((folder) => isInFolder(folder, realPath))) {
      const maskPath = join(path, relative(realPath, folder));
      if (isVisible(maskPath)) mounts.push({ path: maskPath, isVisible: false });
    }
  }
  return { mounts, isVisible };
}

/**
 * bubblewrap's flags for all that is outside Caraka's home, for a service that runs these `programs`. The network is the
 * machine's own.
 */
export function systemFlags(
  home: Home,
  config: Pick<Config, 'workspaces' | 'projectRoots'>,
  environment: NodeJS.ProcessEnv,
  programs: string[] = [],
) {
  const hiddenFolders = privateFolders(home, config);
  const { paths: programPaths, links } = pathsOfPrograms(programs, environment.PATH, hiddenFolders);
  // A link among these may lead out of a visible folder, so its target is shown too.
  const userPaths = existing([process.execPath, ...codePaths(), ...pathsNamedIn(environment)]);
  const visiblePaths = existing([
    ...LIBRARY_PATHS,
    ...NETWORK_PATHS,
    ...nodeLibraryFolders(),
    ...programPaths,
    ...userPaths.flatMap((path) => [path, realpathSync(path)]),
  ]);
  const { mounts, isVisible } = planMounts(home, visiblePaths, hiddenFolders);
  return [
    ...['--unshare-pid', '--as-pid-1', '--unshare-ipc', '--die-with-parent', '--cap-drop', 'ALL'],
    // A webhook may listen on a port below 1024.
    ...(isRoot() ? ['--cap-add', 'CAP_NET_BIND_SERVICE'] : []),
    // Root needs no capability to change kernel settings through /proc.
    ...['--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...mounts.flatMap(({ path, isVisible }) => (isVisible ? ['--ro-bind-try', path, path] : ['--tmpfs', path])),
    ...links.flatMap(({ path, target }) => (isVisible(path) ? [] : ['--symlink', target, path])),
  ];
}
