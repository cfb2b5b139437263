// Builds the bubblewrap command for an agent. The agent sees the machine as the user does, except that Caraka's data
// and secrets are hidden and Caraka's code is read-only.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findHome, type Home, packageRoot } from '../../../shared/base/home.ts';
import { BASE_FLAGS, type Containment } from '../../../shared/runtime/containment.ts';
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
  const root = packageRoot();
  const areDependenciesHoisted =
    basename(dirname(root)) === 'node_modules' && !existsSync(join(root, 'node_modules', 'pm2'));
  return [areDependenciesHoisted ? dirname(root) : root, process.execPath];
}

/** Mounts a folder of Caraka's hidden home at its usual path, even if that path is a symlink out of the home. */
const exposeInHome = (home: Home, kind: Mount['kind'], path: string): Mount[] =>
  mountsAt(kind, [path]).map(({ target }) => ({
    kind,
    source: target,
    target: path.replace(home.root, () => realpathSync(home.root)),
  }));

/** Returns the mounts with outer folders first. Of two mounts at one path, the later wins. */
function mountsFor({ home, name }: Service, workspace: Checkout) {
  const attachments = workspaceAttachmentsOf(home, workspace.slug);
  mkdirSync(attachments, { recursive: true, mode: 0o700 });
  const symlinks = [home.root, home.secrets]
    .filter(existsSync)
    .flatMap(symlinksIn)
    .filter((link) => link !== home.agents);
  const maskedMounts = [
    ...mountsAt('private', [join(homedir(), '.pm2'), process.env.PM2_HOME, readStatus(home, name)?.pm2Home]),
    ...mountsAt('hidden', [home.root, findHome('').root, ...symlinks]),
  ];
  const isInsideMasked = ({ target }: Mount) =>
    maskedMounts.some((outerMount) => relativeIfInside(outerMount.target, target));
  const codeMounts = mountsAt('read-only', [...carakaCodePaths(), home.agents]);
  const isCovered = ({ target }: Mount) =>
    [...codeMounts, ...maskedMounts].some((outerMount) => relativeIfInside(outerMount.target, target) !== undefined);
  // Caraka's data folders must never become writable, even if an agent points a workspace's symlink at one of them.
  const carakaFolders = mountsAt('hidden', [
    home.run,
    home.pm2,
    home.secrets,
    home.logs,
    home.spool,
    home.presets,
    home.inbox,
    home.agents,
  ]);
  const isOutsideCarakaFolders = ({ target }: Mount) =>
    carakaFolders.every((folder) => relativeIfInside(folder.target, target) === undefined);
  const { fork } = workspace;
  return [
    ...codeMounts,
    // A workspace needs its own writable mount only if it lies inside a read-only or hidden folder. Avoid the mount
    // otherwise, because package managers cannot hard-link across mounts.
    ...mountsAt('writable', fork ? [fork.top, fork.gitDir] : [workspace.path])
      .filter(isCovered)
      .filter(isOutsideCarakaFolders),
    ...maskedMounts.filter((mount) => !isInsideMasked(mount)),
    ...[home.agents, attachments].flatMap((path) => exposeInHome(home, 'read-only', path)),
  ].sort((first, second) => first.target.length - second.target.length);
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === '/' ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/**
 * Returns the flags that stop the agent from renaming the parents of a mount, which would let it put a fake folder at
 * the mount's path. A mount point cannot be renamed, so each parent is bind-mounted onto itself. Inner folders go
 * first, so that the outermost mount covers the others.
 */
function pinParentFolders(mounts: Mount[], workspaces: Mount[]) {
  const parents = [...mounts, ...workspaces].flatMap(({ target }) => foldersAbove(target));
  const workspaceFolders = workspaces.map(({ target }) => target).filter((target) => target !== '/');
  return [...new Set([...parents, ...workspaceFolders])]
    .sort((first, second) => second.length - first.length)
    .flatMap((folder) => ['--dev-bind-try', folder, folder]);
}

const isTmpfs = ({ kind, target }: Mount) =>
  (kind === 'hidden' || kind === 'private') && statSync(target).isDirectory();

function flagsFor(mount: Mount) {
  const { kind, target, source = target } = mount;
  if (isTmpfs(mount)) return ['--tmpfs', target];
  if (kind === 'writable') return ['--bind', source, target];
  return ['--ro-bind', kind === 'read-only' ? source : '/dev/null', target];
}

/** The command that runs `argv` contained, or `argv` itself where containment is not in effect. */
export function contain(service: RunnerService, workspace: Checkout, argv: string[]) {
  const { containment } = service;
  if (containment.state !== 'on') return argv;
  const mounts = mountsFor(service, workspace);
  const remountFlags = mounts.flatMap((mount) =>
    mount.kind === 'hidden' && isTmpfs(mount) ? ['--remount-ro', mount.target] : [],
  );
  // Protect every workspace folder from renaming too. Otherwise an agent could replace one with a symlink to Caraka's
  // code, which would be mounted writable at the next start.
  const workspaces = mountsAt(
    'writable',
    service.config.workspaces.map(({ path }) => path),
  );
  const flags = [...BASE_FLAGS, ...pinParentFolders(mounts, workspaces), ...mounts.flatMap(flagsFor), ...remountFlags];
  // --die-with-parent is left out, because it would turn each SIGTERM into a SIGKILL. The sandbox's first process is in
  // the agent's process group, and when it ends, so does everything else in the sandbox.
  return [containment.program, ...flags, '--chdir', realpathSync(workspace.path), '--', ...argv];
}
