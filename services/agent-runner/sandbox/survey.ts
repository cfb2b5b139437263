// Finds the paths of a checkout that the sandbox hides or protects, and notices cheaply when those have changed.
import { type Dirent, lstatSync, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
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
/** How many folders or entries the survey looks at before it lets the runner's other work go on. */
const BATCH_SIZE = 200;
/** A change within this time of an earlier one can leave a file's timestamp as it was. */
const TIMESTAMP_PRECISION_MS = 20;

/** Ends the name of a file or folder that was renamed so that no tool obeys it. */
export const SET_ASIDE_SUFFIX = '.set-aside';

interface Findings {
  credentials: string[];
  /** Files and folders that a tool obeys, such as hooks, agent settings and each repository's `.git`. */
  obeyed: string[];
  /** Folders that git would take for a repository's own folder, although they are not named `.git`. */
  gitFolders: string[];
}

interface Listing extends Record<keyof Findings, Set<string>> {
  version?: string;
  entryCount: number;
  subfolders: Set<string>;
}

const newListing = (version?: string, entryCount = 0): Listing => ({
  version,
  entryCount,
  subfolders: new Set(),
  credentials: new Set(),
  obeyed: new Set(),
  gitFolders: new Set(),
});

const pathsToGuard = ({ credentials, obeyed }: Findings | Listing) => new Set([...credentials, ...obeyed]);

/** Differs once a file, or a folder's list of entries, has changed. Undefined if that could go unnoticed. */
export function versionOf(path: string) {
  try {
    const { ino, ctimeMs } = lstatSync(path);
    const precisionMs = ctimeMs % 1000 ? TIMESTAMP_PRECISION_MS : 2000;
    return Date.now() - ctimeMs < precisionMs ? undefined : `${ino} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

function looksLikeGitFolder(entries: Dirent[]) {
  const has = (name: string) => entries.some((entry) => entry.name === name);
  return has('HEAD') && (has('objects') || has('commondir'));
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
  private firstFindings?: Set<string>;
  private differsFromFirst = false;

  constructor(
    private readonly root: string,
    private readonly home: Home,
  ) {
    this.obeyedPatterns = [
      pathRegexForNames(namesIn('protectedIfAbsent')),
      ...agentFiles(home).flatMap(({ settings, instructions }) => [settings, instructions]),
    ];
  }

  /** Lists every folder that is new or has changed, and returns all findings as absolute paths. */
  async take(): Promise<Findings> {
    let folderCount = 0;
    for (const [folder, earlier] of this.listings) {
      if (++folderCount % BATCH_SIZE === 0) await setImmediate();
      const path = join(this.root, folder);
      const version = versionOf(path);
      if (!this.isStillThere(folder)) this.listings.delete(folder);
      else if (!version || version !== earlier.version) this.listings.set(folder, await this.list(folder, version));
    }
    const allOf = (kind: keyof Findings) => [...this.listings.values()].flatMap((listing) => [...listing[kind]]);
    const findings = { credentials: allOf('credentials'), obeyed: allOf('obeyed'), gitFolders: allOf('gitFolders') };
    this.firstFindings ??= pathsToGuard(findings);
    this.differsFromFirst = !isDeepStrictEqual(this.firstFindings, pathsToGuard(findings));
    return findings;
  }

  /** Whether a credential or an obeyed file has appeared or gone since the first survey. */
  hasChanged() {
    if (this.differsFromFirst) return true;
    let stepsLeft = MAX_RECHECK_STEPS;
    for (const [folder, earlier] of this.listings) {
      if (--stepsLeft < 0) break;
      const path = join(this.root, folder);
      const version = versionOf(path);
      if ((version && version === earlier.version) || earlier.entryCount > stepsLeft) continue;
      const entries = entriesOf(path);
      earlier.entryCount = entries.length;
      if (entries.length > stepsLeft) continue;
      stepsLeft -= entries.length;
      const listing = newListing();
      this.sortEntries(folder, entries, listing);
      if (!isDeepStrictEqual(pathsToGuard(listing), pathsToGuard(earlier))) return true;
    }
    return false;
  }

  private isStillThere(folder: string) {
    const parent = dirname(folder) === '.' ? '' : dirname(folder);
    return !folder || this.listings.get(parent)?.subfolders.has(folder);
  }

  private async list(folder: string, version?: string) {
    const path = join(this.root, folder);
    const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
    const listing = newListing(version, entries.length);
    if (looksLikeGitFolder(entries)) listing.gitFolders.add(path);
    for (let start = 0; start < entries.length; start += BATCH_SIZE) {
      if (start) await setImmediate();
      this.sortEntries(folder, entries.slice(start, start + BATCH_SIZE), listing);
    }
    return listing;
  }

  private isObeyed = (path: string) =>
    isSettingsPath(path) || isInstructionsPath(path) || this.obeyedPatterns.some((pattern) => pattern.test(path));

  /** Adds the credentials and obeyed files among a folder's entries to its listing, and queues its subfolders. */
  private sortEntries(folder: string, entries: Dirent[], listing: Listing) {
    const isInsideObeyed = this.isObeyed(folder);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const absolutePath = join(this.root, path);
      const isSetAside = entry.name.endsWith(SET_ASIDE_SUFFIX);
      const isCredential = !entry.isDirectory() && isCredentialFile(path);
      const isObeyed = !isInsideObeyed && !isSetAside && this.isObeyed(path);
      if ((isCredential || isObeyed) && isAbsentOrStandIn(absolutePath)) {
        // It can be filled with no change to this folder, so the folder must be listed again.
        listing.version = undefined;
        continue;
      }
      if (isCredential) listing.credentials.add(absolutePath);
      if (isObeyed) listing.obeyed.add(absolutePath);
      const isSkipped = entry.name === '.git' || this.packageFolders.has(entry.name) || absolutePath === this.home.root;
      if (!entry.isDirectory() || isSkipped || isSetAside) continue;
      listing.subfolders.add(path);
      if (!this.listings.has(path) && this.listings.size < MAX_FOLDERS) this.listings.set(path, newListing());
    }
  }
}
