// Finds the paths of a checkout that the sandbox hides or protects, and notices cheaply when those have changed.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Home } from '../../../shared/base/home.ts';
import { agentFiles } from '../assess/agent-files.ts';
import { isInstructionsPath, isSettingsPath, pathRegexForNames } from '../assess/paths.ts';
import { isCredentialFile } from '../secrets/files.ts';
import { namesIn } from './lists.ts';
import { isAbsentOrStandIn } from './stand-ins.ts';

/** Limits the survey of a workspace that is a whole disk. The deepest folders are the ones left out. */
const MAX_FOLDERS = 100_000;
/**
 * How many folders and entries the check for changes looks at, which takes a few milliseconds before each run. The
 * deepest folders are the ones left out.
 */
const MAX_RECHECK_STEPS = 1000;
/** How many entries the survey sorts before it lets the runner's other work go on. */
const BATCH_SIZE = 200;

interface Findings {
  credentials: string[];
  /** Files and folders that a tool obeys, such as hooks, agent settings and each repository's `.git`. */
  obeyed: string[];
}

interface Listing {
  changedAt?: number;
  entryCount: number;
  credentials: Set<string>;
  obeyed: Set<string>;
}

const newListing = (changedAt?: number, entryCount = 0): Listing => ({
  changedAt,
  entryCount,
  credentials: new Set(),
  obeyed: new Set(),
});

function changeTimeOf(folder: string) {
  try {
    return statSync(folder, { throwIfNoEntry: false })?.ctimeMs;
  } catch {
    return undefined;
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class Survey {
  /** The listing of each folder by its path from the root, shallowest first. */
  private readonly listings = new Map([['', newListing()]]);
  private readonly packageFolders = new Set(namesIn('packageFolders'));
  private readonly obeyedPatterns: RegExp[];

  constructor(
    private readonly root: string,
    private readonly home: Home,
  ) {
    this.obeyedPatterns = [
      pathRegexForNames(namesIn('protectedIfAbsent')),
      ...agentFiles(home).flatMap(({ settings, instructions }) => [settings, instructions]),
    ];
  }

  /** Lists every folder, and returns what it found as absolute paths. */
  async take(): Promise<Findings> {
    for (const folder of this.listings.keys()) {
      const path = join(this.root, folder);
      const changedAt = changeTimeOf(path);
      const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
      const listing = newListing(changedAt, entries.length);
      for (let start = 0; start < entries.length; start += BATCH_SIZE) {
        if (start) await setImmediate();
        this.sortEntries(folder, entries.slice(start, start + BATCH_SIZE), listing);
      }
      this.listings.set(folder, listing);
    }
    const allOf = (kind: keyof Findings) => [...this.listings.values()].flatMap((listing) => [...listing[kind]]);
    return { credentials: allOf('credentials'), obeyed: allOf('obeyed') };
  }

  /** Whether a credential or an obeyed file has appeared or gone since the last look. */
  hasChanged() {
    let stepsLeft = MAX_RECHECK_STEPS;
    for (const [folder, earlier] of this.listings) {
      if (--stepsLeft < 0) break;
      const path = join(this.root, folder);
      const changedAt = changeTimeOf(path);
      if (changedAt === earlier.changedAt || earlier.entryCount > stepsLeft) continue;
      const entries = entriesOf(path);
      earlier.entryCount = entries.length;
      if (entries.length > stepsLeft) continue;
      stepsLeft -= entries.length;
      const listing = newListing(changedAt, entries.length);
      this.sortEntries(folder, entries, listing);
      if (!isDeepStrictEqual(listing, { ...earlier, changedAt })) return true;
      this.listings.set(folder, listing);
    }
    return false;
  }

  private isObeyed = (path: string) =>
    isSettingsPath(path) || isInstructionsPath(path) || this.obeyedPatterns.some((pattern) => pattern.test(path));

  /** Adds the credentials and obeyed files among a folder's entries to its listing, and queues its subfolders. */
  private sortEntries(folder: string, entries: Dirent[], listing: Listing) {
    const isInsideObeyed = this.isObeyed(folder);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const absolutePath = join(this.root, path);
      const isCredential = !entry.isDirectory() && isCredentialFile(path);
      const isObeyed = !isInsideObeyed && this.isObeyed(path);
      if ((isCredential || isObeyed) && isAbsentOrStandIn(absolutePath)) continue;
      if (isCredential) listing.credentials.add(absolutePath);
      if (isObeyed) listing.obeyed.add(absolutePath);
      const isSkipped = entry.name === '.git' || this.packageFolders.has(entry.name) || absolutePath === this.home.root;
      if (entry.isDirectory() && !isSkipped && !this.listings.has(path) && this.listings.size < MAX_FOLDERS)
        this.listings.set(path, newListing());
    }
  }
}
