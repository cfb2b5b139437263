// Finds the paths of a checkout that the sandbox hides or protects, and notices cheaply when those have changed.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Home } from '../../../shared/base/home.ts';
import { agentFiles } from '../assess/agent-files.ts';
import { isInstructionsPath, isSettingsPath, pathRegexForNames } from '../assess/paths.ts';
import { isCredentialFile } from '../secrets/files.ts';
import { namesIn } from './lists.ts';
import { isAbsentOrStandIn } from './stand-ins.ts';

/** Limits the survey of a workspace that is a whole disk. The deepest folders are the ones left out. */
const MAX_FOLDERS = 100_000;
/** How long a run may wait for the check for changes. The deepest folders are the ones left out. */
const RECHECK_MS = 3;
/** A folder with more entries than this is not checked for changes, since listing it would take too long. */
const MAX_RECHECKED_ENTRIES = 1000;

/** Paths from the survey's root. */
interface Findings {
  credentials: string[];
  /** Files and folders that a tool obeys, such as hooks, agent settings and each repository's `.git`. */
  obeyed: string[];
}

interface Listing {
  changedAt?: number;
  entryCount: number;
  findings: Findings;
}

const unlisted = (): Listing => ({ entryCount: 0, findings: { credentials: [], obeyed: [] } });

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
  private readonly listings = new Map([['', unlisted()]]);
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
      this.record(folder, changedAt, await readdir(path, { withFileTypes: true }).catch(() => []));
    }
    const allOf = (kind: keyof Findings) =>
      [...this.listings.values()].flatMap(({ findings }) => findings[kind].map((path) => join(this.root, path)));
    return { credentials: allOf('credentials'), obeyed: allOf('obeyed') };
  }

  /** Whether a credential or an obeyed file has appeared or gone since the last look. */
  hasChanged() {
    const deadline = performance.now() + RECHECK_MS;
    for (const [folder, listing] of this.listings) {
      const path = join(this.root, folder);
      const changedAt = changeTimeOf(path);
      if (changedAt !== listing.changedAt && listing.entryCount <= MAX_RECHECKED_ENTRIES) {
        if (!isDeepStrictEqual(this.record(folder, changedAt, entriesOf(path)), listing.findings)) return true;
      } else if (performance.now() > deadline) break;
    }
    return false;
  }

  private isObeyed = (path: string) =>
    isSettingsPath(path) || isInstructionsPath(path) || this.obeyedPatterns.some((pattern) => pattern.test(path));

  private record(folder: string, changedAt: number | undefined, entries: Dirent[]) {
    const { findings } = unlisted();
    const isInsideObeyed = this.isObeyed(folder);
    for (const entry of entries) {
      const path = join(folder, entry.name);
      const absolutePath = join(this.root, path);
      const isCredential = !entry.isDirectory() && isCredentialFile(path);
      const isObeyed = !isInsideObeyed && this.isObeyed(path);
      if ((isCredential || isObeyed) && isAbsentOrStandIn(absolutePath)) continue;
      if (isCredential) findings.credentials.push(path);
      if (isObeyed) findings.obeyed.push(path);
      const isSkipped = entry.name === '.git' || this.packageFolders.has(entry.name) || absolutePath === this.home.root;
      if (entry.isDirectory() && !isSkipped && !this.listings.has(path) && this.listings.size < MAX_FOLDERS)
        this.listings.set(path, unlisted());
    }
    findings.credentials.sort();
    findings.obeyed.sort();
    this.listings.set(folder, { changedAt, entryCount: entries.length, findings });
    return findings;
  }
}
