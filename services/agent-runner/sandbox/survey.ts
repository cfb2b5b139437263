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
import { sandboxList } from './lists.ts';
import { isAbsentOrStandIn } from './stand-ins.ts';

/** The most folders to survey, in case the workspace is a whole disk. The deepest folders are skipped. */
const MAX_FOLDERS = 100_000;
/**
 * The most folders and entries that `hasChanged()` looks at, so that it delays a run by only a few milliseconds. The
 * deepest folders are skipped.
 */
const MAX_RECHECK_STEPS = 1000;
/** How many folders or entries the survey looks at before it lets the runner's other work go on. */
const ENTRIES_PER_BATCH = 200;
/** The precision of file timestamps: two changes this close together may get the same timestamp. */
const TIMESTAMP_PRECISION_MS = 20;

/** The suffix added to the name of a planted file or folder, so that tools no longer load it. */
export const SET_ASIDE_SUFFIX = '.set-aside';

interface SurveyFindings {
  credentials: string[];
  /** Files and folders that tools load and obey, such as hooks, agent settings and each repository's `.git`. */
  obeyed: string[];
  /** Folders that git would treat as a git directory although they are not named `.git`, such as a bare repository. */
  gitFolders: string[];
}

interface FolderListing extends Record<keyof SurveyFindings, Set<string>> {
  version?: string;
  entryCount: number;
  subfolders: Set<string>;
}

const newListing = (version?: string, entryCount = 0): FolderListing => ({
  version,
  entryCount,
  subfolders: new Set(),
  credentials: new Set(),
  obeyed: new Set(),
  gitFolders: new Set(),
});

const pathsToGuard = ({ credentials, obeyed }: SurveyFindings | FolderListing) => new Set([...credentials, ...obeyed]);

/**
 * A stamp that changes when a file, or a folder's list of entries, changes. Undefined if the path is unreadable, or
 * changed so recently that a further change might not move its timestamp.
 */
export function changeStampOf(path: string) {
  try {
    const { ino, ctimeMs } = lstatSync(path);
    const precisionMs = ctimeMs % 1000 ? TIMESTAMP_PRECISION_MS : 2000;
    return Date.now() - ctimeMs < precisionMs ? undefined : `${ino} ${ctimeMs}`;
  } catch {
    return undefined;
  }
}

function looksLikeGitFolder(entries: Dirent[]) {
  const hasEntry = (name: string) => entries.some((entry) => entry.name === name);
  return hasEntry('HEAD') && (hasEntry('objects') || hasEntry('commondir'));
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class Survey {
  /** Each folder's listing, keyed by the folder's path relative to the root. Shallow folders come first. */
  private readonly listings = new Map([['', newListing()]]);
  private readonly packageFolders = new Set(sandboxList('packageFolders'));
  private readonly obeyedPatterns: RegExp[];
  private firstFindings?: Set<string>;
  private differsFromFirst = false;

  constructor(
    private readonly root: string,
    private readonly home: Home,
  ) {
    this.obeyedPatterns = [
      pathRegexForNames(sandboxList('protectedIfAbsent')),
      ...agentFiles(home).flatMap(({ settings, instructions }) => [settings, instructions]),
    ];
  }

  /** Lists every folder that is new or has changed, and returns all findings as absolute paths. */
  async take(): Promise<SurveyFindings> {
    let folderCount = 0;
    for (const [folder, previousListing] of this.listings) {
      if (++folderCount % ENTRIES_PER_BATCH === 0) await setImmediate();
      const path = join(this.root, folder);
      const version = changeStampOf(path);
      if (!this.isStillThere(folder)) this.listings.delete(folder);
      else if (!version || version !== previousListing.version)
        this.listings.set(folder, await this.list(folder, version));
    }
    const allPathsOfKind = (kind: keyof SurveyFindings) =>
      [...this.listings.values()].flatMap((listing) => [...listing[kind]]);
    const findings = {
      credentials: allPathsOfKind('credentials'),
      obeyed: allPathsOfKind('obeyed'),
      gitFolders: allPathsOfKind('gitFolders'),
    };
    this.firstFindings ??= pathsToGuard(findings);
    this.differsFromFirst = !isDeepStrictEqual(this.firstFindings, pathsToGuard(findings));
    return findings;
  }

  /** Whether a credential file or a tool config file has appeared or gone since the first survey. */
  hasChanged() {
    if (this.differsFromFirst) return true;
    let stepsLeft = MAX_RECHECK_STEPS;
    for (const [folder, previousListing] of this.listings) {
      if (--stepsLeft < 0) break;
      const path = join(this.root, folder);
      const version = changeStampOf(path);
      if ((version && version === previousListing.version) || previousListing.entryCount > stepsLeft) continue;
      const entries = entriesOf(path);
      previousListing.entryCount = entries.length;
      if (entries.length > stepsLeft) continue;
      stepsLeft -= entries.length;
      const listing = newListing();
      this.classifyEntries(folder, entries, listing);
      if (!isDeepStrictEqual(pathsToGuard(listing), pathsToGuard(previousListing))) return true;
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
    for (let start = 0; start < entries.length; start += ENTRIES_PER_BATCH) {
      if (start) await setImmediate();
      this.classifyEntries(folder, entries.slice(start, start + ENTRIES_PER_BATCH), listing);
    }
    return listing;
  }

  private isObeyed = (path: string) =>
    isSettingsPath(path) || isInstructionsPath(path) || this.obeyedPatterns.some((pattern) => pattern.test(path));

  /** Records a folder's credential files and tool config files in `listing`, and queues its subfolders. */
  private classifyEntries(folder: string, entries: Dirent[], listing: FolderListing) {
    const isInObeyedFolder = this.isObeyed(folder);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const absolutePath = join(this.root, path);
      const isSetAside = entry.name.endsWith(SET_ASIDE_SUFFIX);
      const isCredential = !entry.isDirectory() && isCredentialFile(path);
      const isObeyed = !isInObeyedFolder && !isSetAside && this.isObeyed(path);
      if ((isCredential || isObeyed) && isAbsentOrStandIn(absolutePath)) {
        // A stand-in can gain content without changing this folder's timestamp, so list the folder again next time.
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
