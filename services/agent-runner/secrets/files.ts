// Finds the credential files under some folders, and learns their secrets. A folder is listed again, and a file read
// again, only once it has changed.
import { opendirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { Service } from '../../../shared/service.ts';
import { isCredential } from '../assess/paths.ts';
import { secretsInFile } from './values.ts';

const MOST_FILE_BYTES = 2 ** 20;
/** Bounds a pass over a workspace that is a whole disk. The deepest folders are the ones left out. */
const MOST_FOLDERS = 100_000;
/** Other people's code, whose example keys are nobody's secrets. */
const DEPENDENCIES = new Set(['node_modules', 'site-packages', '__pycache__', '.venv']);
/** Code and prose can lie in a folder named `secrets`. */
const SOURCE = /(?<!wp-config)\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|c|h|cpp|php|swift|vue|svelte|html|s?css|mdx?)$/i;

interface Folder {
  path: string;
  /** From the root, and empty or ending in a separator. */
  route: string;
  stamp?: string;
  folders: Map<string, Folder>;
}

const holdsSecrets = (route: string) => isCredential(route) && !SOURCE.test(route);

function statsOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Differs after any change. There is none while a second change could still get the same time from the file system. */
function stampOf({ ino, size, ctimeMs }: Stats) {
  const tickMs = ctimeMs % 1000 ? 20 : 2000;
  return Math.abs(Date.now() - ctimeMs) < tickMs ? undefined : `${ino} ${size} ${ctimeMs}`;
}

export class CredentialFiles {
  private readonly roots: Folder[];
  /** By absolute path. */
  private readonly files = new Map<string, { route: string; stamp?: string }>();

  constructor(
    private readonly service: Service,
    roots: string[],
  ) {
    this.roots = roots.map((path) => ({ path, route: '', folders: new Map() }));
  }

  /** The known files, then every folder, shallowest first. Yields after each small step, and may be left unfinished. */
  *pass() {
    for (const [path, { route }] of this.files) {
      this.read(path, route);
      yield;
    }
    const queue = [...this.roots];
    for (const folder of queue) {
      const stats = statsOf(folder.path);
      const stamp = stats && stampOf(stats);
      if (stats && (stamp === undefined || stamp !== folder.stamp)) yield* this.list(folder, stamp);
      if (stats && queue.length < MOST_FOLDERS) for (const inner of folder.folders.values()) queue.push(inner);
      yield;
    }
  }

  /** Learns from one file, if it is a credential file. `route` is its path from the workspace. */
  read(path: string, route: string) {
    if (!holdsSecrets(route)) return;
    const stats = statsOf(path);
    if (!stats) {
      this.files.delete(path);
      return;
    }
    const stamp = stampOf(stats);
    const isUnchanged = stamp !== undefined && stamp === this.files.get(path)?.stamp;
    this.files.set(path, { route, stamp });
    // Reading a pipe or a device would never end.
    if (isUnchanged || !stats.isFile() || stats.size > MOST_FILE_BYTES) return;
    try {
      const bytes = readFileSync(path);
      const text = new TextDecoder(bytes.toString('hex', 0, 2) === 'fffe' ? 'utf-16le' : 'utf-8').decode(bytes);
      if (!text.includes('\0')) this.service.scrubber.learn(secretsInFile(route, text));
    } catch (error) {
      this.service.log.warn('credential file not read', { route, error });
    }
  }

  private *list(folder: Folder, stamp: string | undefined) {
    const folders = new Map<string, Folder>();
    for (const entry of entriesOf(folder.path)) {
      const { name } = entry;
      const [path, route] = [folder.path + sep + name, folder.route + name];
      if (name === '.git') this.read(`${path}${sep}config`, `${route}${sep}config`);
      else if (!entry.isDirectory()) this.read(path, route);
      else if (!DEPENDENCIES.has(name) && path !== this.service.home.root)
        folders.set(name, folder.folders.get(name) ?? { path, route: route + sep, folders: new Map() });
      yield;
    }
    Object.assign(folder, { stamp, folders });
  }
}

/** One at a time, so that a huge folder holds nothing up. A folder that cannot be listed has none. */
function* entriesOf(path: string) {
  try {
    const listing = opendirSync(path);
    try {
      for (let entry = listing.readSync(); entry; entry = listing.readSync()) yield entry;
    } finally {
      listing.closeSync();
    }
  } catch {
    return;
  }
}
