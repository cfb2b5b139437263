// What a contained agent sees: the machine as its user does, less whatever would give Caraka away.
import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findHome, type Home, packageRoot } from '../../../shared/base/home.ts';
import { BASE_FLAGS, type Containment } from '../../../shared/runtime/containment.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readStatus } from '../../../shared/runtime/status.ts';
import { within } from '../assess/paths.ts';
import { inboxesIn } from '../workspaces/attachments.ts';
import type { Checkout } from '../workspaces/find.ts';

interface Layer {
  /** Free of links. */
  at: string;
  /** A `private` folder is empty too, but takes writes, which last as long as the agent. */
  kind: 'read-only' | 'writable' | 'private' | 'hidden';
  from?: string;
}

/** The service, with the result of the containment probe that the runner makes once, at its start. */
export interface RunnerService extends Service {
  containment: Containment;
}

const layers = (kind: Layer['kind'], paths: (string | undefined)[]): Layer[] =>
  paths.flatMap((path) => (path && existsSync(path) ? { kind, at: realpathSync(path) } : []));

/** A config or a token that is kept among the user's dotfiles is hidden there too. */
const linksIn = (folder: string) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isSymbolicLink() ? join(folder, entry.name) : [],
  );

/** npm puts a package's dependencies beside it, unless the install is global. */
function ownCode() {
  const root = packageRoot();
  const hoisted = basename(dirname(root)) === 'node_modules' && !existsSync(join(root, 'node_modules', 'pm2'));
  return [hoisted ? dirname(root) : root, process.execPath];
}

/** At the path by which the agent knows it, even if that is a link out of the home. */
const lend = (home: Home, kind: Layer['kind'], path: string): Layer[] =>
  layers(kind, [path]).map(({ at }) => ({
    kind,
    from: at,
    at: path.replace(home.root, () => realpathSync(home.root)),
  }));

/** Outer folders first. Of two layers at one path, the later wins. */
function layersFor({ home, name }: Service, workspace: Checkout) {
  const inbox = inboxesIn(home, workspace.slug);
  mkdirSync(inbox, { recursive: true, mode: 0o700 });
  const links = [home.root, home.secrets]
    .filter(existsSync)
    .flatMap(linksIn)
    .filter((link) => link !== home.agents);
  const closed = [
    ...layers('private', [join(homedir(), '.pm2'), process.env.PM2_HOME, readStatus(home, name)?.pm2Home]),
    ...layers('hidden', [home.root, findHome('').root, ...links]),
  ];
  const isClosed = ({ at }: Layer) => closed.some((outer) => within(outer.at, at));
  const code = layers('read-only', [...ownCode(), home.agents]);
  const isCovered = ({ at }: Layer) => [...code, ...closed].some((outer) => within(outer.at, at) !== undefined);
  // A link on the way to a workspace could have been turned to one of these.
  const ours = layers('hidden', [home.run, home.secrets, home.logs, home.spool, home.presets, home.inbox, home.agents]);
  const isLendable = ({ at }: Layer) => ours.every((folder) => within(folder.at, at) === undefined);
  const { fork } = workspace;
  return [
    ...code,
    // A mount of its own would cost any other workspace its hard links to a package store.
    ...layers('writable', fork ? [fork.top, fork.gitDir] : [workspace.path])
      .filter(isCovered)
      .filter(isLendable),
    ...closed.filter((layer) => !isClosed(layer)),
    ...[home.agents, inbox].flatMap((path) => lend(home, 'read-only', path)),
  ].sort((a, b) => a.at.length - b.at.length);
}

const foldersAbove = (path: string): string[] =>
  dirname(path) === '/' ? [] : [dirname(path), ...foldersAbove(dirname(path))];

/**
 * Moving a folder above a layer would take the layer along, and free its path for a forgery. A mount point cannot be
 * moved, even once it is covered: so each becomes one, the inner first, and only the outermost stays in sight.
 */
const pins = (all: Layer[], workspaces: Layer[]) =>
  [...new Set([...all.map(({ at }) => at), ...workspaces.map(({ at }) => join(at, '_'))].flatMap(foldersAbove))]
    .sort((a, b) => b.length - a.length)
    .flatMap((folder) => ['--dev-bind-try', folder, folder]);

const isEmptied = ({ kind, at }: Layer) => (kind === 'hidden' || kind === 'private') && statSync(at).isDirectory();

function mount(layer: Layer) {
  const { kind, at, from = at } = layer;
  if (isEmptied(layer)) return ['--tmpfs', at];
  return kind === 'writable' ? ['--bind', from, at] : ['--ro-bind', kind === 'read-only' ? from : '/dev/null', at];
}

/** The command that runs `argv` contained, or `argv` itself where containment is not in effect. */
export function contain(service: RunnerService, workspace: Checkout, argv: string[]) {
  const { containment } = service;
  if (containment.state !== 'on') return argv;
  const all = layersFor(service, workspace);
  const seals = all.flatMap((layer) => (layer.kind === 'hidden' && isEmptied(layer) ? ['--remount-ro', layer.at] : []));
  // One that gave way to a link to Caraka's code would be writable at the next start.
  const workspaces = layers(
    'writable',
    service.config.workspaces.map(({ path }) => path),
  );
  const flags = [...BASE_FLAGS, ...pins(all, workspaces), ...all.flatMap(mount), ...seals];
  // No --die-with-parent, which would turn each SIGTERM into a SIGKILL. The sandbox's first process is in the
  // agent's process group, and the end of that one ends all the rest.
  return [containment.program, ...flags, '--chdir', realpathSync(workspace.path), '--', ...argv];
}
