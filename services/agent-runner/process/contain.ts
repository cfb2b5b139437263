// Builds the bubblewrap command for an agent. The agent sees the machine as the user does, except that Caraka's data
// and secrets are hidden and Caraka's code is read-only.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findHome, type Home, packageRoot } from '../../../shared/base/home.ts';
import { realFolder } from '../../../shared/cli-kit/paths.ts';
import { BUBBLEWRAP_BASE_FLAGS, isRoot } from '../../../shared/presets/programs.ts';
import type { Containment } from '../../../shared/runtime/containment.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readStatus } from '../../../shared/runtime/status.ts';
import { relativeIfInside } from '../assess/paths.ts';
import { workspaceAttachmentsOf } from '../workspaces/attachments.ts';
import type { Checkout } from '../workspaces/find.ts';

interface Mount {
  /** The mount point, as a real path with no symlinks. */
  target: string;
  /**
   * How the agent sees the path. `hidden` and `private` folders both look empty, but a `private` folder accepts writes,
   * which are discarded when the agent ends.
   */
  kind: 'read-only' | 'writable' | 'private' | 'hidden';
  source?: string;
}

/** The service, with the result of the containment probe that the runner makes once, at its start. */
export interface RunnerService extends Service {
  containment: Containment;
}

const mountsAt = (kind: Mount['kind'], paths: (string | undefined)[]): Mount[] =>
  paths.flatMap((path) => (path && existsSync(path) ? { kind, target: realpathSync(path) } : []));

/**
 * Lists the symlinks in a folder. A config or token may be a symlink into the user's dotfiles, and then its target must
 * be hidden too.
 */
const symlinksIn = (folder: string) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isSymbolicLink() ? join(folder, entry.name) : [],
  );

/**
 * The paths of Caraka's code, its dependencies and Node. In a local npm install the dependencies sit beside the
 * package, so the whole `node_modules` is included.
 */
function carakaCodePaths() {
  const packageFolder = packageRoot();
  const areDependenciesHoisted =
    basename(dirname(packageFolder)) === 'node_modules' && !existsSync(join(packageFolder, 'node_modules', 'pm2'));
  return [areDependenciesHoisted ? dirname(packageFolder) : packageFolder, process.execPath];
}

/**
 * Makes one folder of Caraka's home visible to a contained agent, from which the rest of the home is hidden. The folder
 * appears at its usual path, even if that path is a symlink to somewhere else.
 */
const exposeInHome = (home: Home, kind: Mount['kind'], path: string): Mount[] =>
  mountsAt(kind, [path]).map(({ target }) => ({
    kind,
    source: target,
    target: path.replace(home.root, () => realpathSync(home.root)),
  }));

/** Returns the mounts with outer folders first. Of two mounts at one path, the later wins. */
function mountsFor({ home, name }: Service, workspace: Checkout, cacheFolder?: string) {
  const attachmentFolder = workspaceAttachmentsOf(home, workspace.slug);
  mkdirSync(attachmentFolder, { recursive: true, mode: 0o700 });
  const symlinks = [home.root, home.secrets]
    .filter(existsSync)
    .flatMap(symlinksIn)
    .filter((link) => link !== home.agents);
  const concealingMounts = [
    ...mountsAt('private', [join(homedir(), '.pm2'), process.env.PM2_HOME, readStatus(home, name)?.pm2Home]),
    ...mountsAt('hidden', [home.root, findHome('').root, ...symlinks]),
  ];
  const isInConcealedFolder = ({ target }: Mount) =>
    concealingMounts.some((outerMount) => relativeIfInside(outerMount.target, target));
  const codeMounts = mountsAt('read-only', [...carakaCodePaths(), home.agents]);
  const isInProtectedFolder = ({ target }: Mount) =>
    [...codeMounts, ...concealingMounts].some(
      (outerMount) => relativeIfInside(outerMount.target, target) !== undefined,
    );
  // Caraka's data folders must never become writable, even if an agent points a workspace's symlink at one of them.
  const carakaFolders = mountsAt('hidden', [
    home.run,
    home.pm2,
    home.secrets,
    home.logs,
    home.spool,
    home.channels,
    home.presets,
    home.inbox,
    home.agents,
  ]);
  const isOutsideCarakaFolders = ({ target }: Mount) =>
    carakaFolders.every((folder) => relativeIfInside(folder.target, target) === undefined);
  const { fork } = workspace;
  // An agent that started before a workspace was added can replace that folder with a symlink to Caraka's code.
  const isLinkToCode = ({ target }: Mount) =>
    !fork &&
    codeMounts.some((code) => relativeIfInside(code.target, target) !== undefined) &&
    target !== workspace.path.replace(homedir(), () => realFolder(homedir()));
  return [
    ...codeMounts,
    // A workspace needs its own writable mount only if it lies inside a read-only or hidden folder. Avoid the mount
    // otherwise, because package managers cannot hard-link across mounts.
    ...mountsAt('writable', fork ? [fork.top, fork.gitDir] : [workspace.path])
      .filter(isInProtectedFolder)
      .filter(isOutsideCarakaFolders)
      .filter((mount) => !isLinkToCode(mount)),
    ...concealingMounts.filter((mount) => !isInConcealedFolder(mount)),
    ...[home.agents, attachmentFolder].flatMap((path) => exposeInHome(home, 'read-only', path)),
    ...(cacheFolder ? exposeInHome(home, 'writable', cacheFolder) : []),
    // Make /proc/sys read-only. Root needs no capability to change kernel settings there, even when contained.
    ...mountsAt('read-only', cacheFolder && isRoot() ? ['/proc/sys'] : []),
  ].sort((first, second) => first.target.length - second.target.length);
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === '/' ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/**
 * Returns bubblewrap flags that stop the agent from renaming the parent folders of a mount. Otherwise it could move a
 * protected folder away and put a fake one in its place. Each parent is bind-mounted onto itself, because a mount point
 * cannot be renamed. Inner folders go first, so that the outermost mount covers the others.
 */
function pinParentFolders(mounts: Mount[], workspaces: Mount[]) {
  const parentFolders = [...mounts, ...workspaces].flatMap(({ target }) => foldersAbove(target));
  const workspaceFolders = workspaces.map(({ target }) => target).filter((target) => target !== '/');
  return [...new Set([...parentFolders, ...workspaceFolders])]
    .filter((folder) => folder !== '/proc')
    .sort((first, second) => second.length - first.length)
    .flatMap((folder) => ['--dev-bind-try', folder, folder]);
}

const isTmpfs = ({ kind, target }: Mount) =>
  (kind === 'hidden' || kind === 'private') && statSync(target).isDirectory();

function bubblewrapFlagsFor(mount: Mount) {
  const { kind, target, source = target } = mount;
  if (isTmpfs(mount)) return ['--tmpfs', target];
  if (kind === 'writable') return ['--bind', source, target];
  return ['--ro-bind', kind === 'read-only' ? source : '/dev/null', target];
}

/**
 * Wraps `argv` in the bubblewrap command that contains the agent. Returns `argv` unchanged if containment is off. Pass
 * `cacheFolder` only for an agent that runs its own sandbox.
 */
export function contain(service: RunnerService, workspace: Checkout, argv: string[], cacheFolder?: string) {
  const { containment } = service;
  if (containment.state !== 'on') return argv;
  const mounts = mountsFor(service, workspace, cacheFolder);
  const remountFlags = mounts.flatMap((mount) =>
    mount.kind === 'hidden' && isTmpfs(mount) ? ['--remount-ro', mount.target] : [],
  );
  // Stop the agent from renaming any workspace's folder. Otherwise it could replace the folder with a symlink to
  // Caraka's code, and the next agent would get that code mounted as a writable workspace.
  const workspaces = mountsAt(
    'writable',
    service.config.workspaces.map(({ path }) => path),
  );
  const flags = [
    ...BUBBLEWRAP_BASE_FLAGS,
    ...pinParentFolders(mounts, workspaces),
    ...mounts.flatMap(bubblewrapFlagsFor),
    ...remountFlags,
  ];
  // --die-with-parent is left out, because it would turn each SIGTERM into a SIGKILL. The first contained process is in
  // the agent's process group, and when it ends, so does every other contained process.
  return [containment.program, ...flags, '--chdir', realpathSync(workspace.path), '--', ...argv];
}
