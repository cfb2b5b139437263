// The first half of a scan: lists what is on disk, reusing all that has not changed since the previous snapshot. It
// reads no file's content, so a checkout with too many files is refused quickly.
import { readdirSync, type Stats } from 'node:fs';
import { isStandInFile } from '../../base/stand-in.ts';
import { hasRealParent, ifAccessible, statsOf, toFsPath } from '../files/disk.ts';
import type { Location } from '../files/git-folders.ts';
import {
  childPath,
  type Entry,
  hasSameStats,
  isNameOnly,
  isSame,
  type Listing,
  newEntry,
  ROOTS,
  type Snapshot,
  unwatchedEntriesOf,
} from '../files/snapshot.ts';
import { CheckpointError } from '../results.ts';
import {
  GIT_FOLDER_RULES,
  insideFolder,
  insideIgnoredFolder,
  matchesRule,
  type RuleReader,
  type Rules,
} from './rules.ts';

const PERMISSION_BITS = 0o7777;
/** The resolution of file timestamps, by kind of file system. Two changes within one tick can get the same time. */
const CLOCK_TICK_MS = { fine: 25, coarse: 2000 };

export interface WalkOptions {
  location: Location;
  roots: string[];
  previous: Snapshot;
  /** The names of files in the stat index that may have changed, by folder. If absent, every file is checked. */
  touchedNamesByFolder?: Map<string, Set<string>>;
  /** Whether to include a path although git ignores it. `wasIncluded` is true if the previous snapshot included it. */
  includesIgnoredPath(path: string, wasIncluded: boolean): boolean;
  ruleReader: RuleReader;
  /** A folder to leave out. */
  excludedFolder: string;
  maxEntries: number;
  /** What to do past a limit: fail, or skip what is new. */
  ifTooLarge: 'refuse' | 'skip';
}

/** A file or link whose entry has no `id` yet, because its content must be read. */
export interface UnreadFile {
  path: string;
  entry: Entry;
  earlierEntry?: Entry;
}

export function walk(options: WalkOptions) {
  const {
    location,
    roots,
    previous,
    touchedNamesByFolder,
    includesIgnoredPath,
    ruleReader,
    excludedFolder,
    maxEntries,
    ifTooLarge,
  } = options;
  const startedAt = Date.now();
  const snapshot: Snapshot = new Map();
  const unreadFiles: UnreadFile[] = [];
  let entryCount = 0;

  /** Whether any further change is sure to give the file a new ctime. */
  const isCtimeReliable = ({ ctimeMs }: Stats) =>
    ctimeMs < startedAt - CLOCK_TICK_MS[ctimeMs % 1000 ? 'fine' : 'coarse'];

  function visitFile(path: string, stats: Stats, earlierEntry?: Entry) {
    if (earlierEntry?.ctimeMs === stats.ctimeMs && hasSameStats(earlierEntry, stats)) return earlierEntry;
    if (!stats.isFile() && !stats.isSymbolicLink()) return newEntry('skipped');
    const entry = stats.isFile()
      ? newEntry('file', stats.mode & PERMISSION_BITS, '', stats)
      : newEntry('link', 0, '', stats);
    if (!isCtimeReliable(stats)) entry.ctimeMs = Number.NaN;
    unreadFiles.push({ path, entry, earlierEntry });
    return entry;
  }

  function visitEntry(path: string, stats: Stats, rules: Rules, earlierEntry?: Entry) {
    if (!stats.isDirectory()) return visitFile(path, stats, earlierEntry);
    const isListed = listFolder(path, stats, path.endsWith('/.git') ? GIT_FOLDER_RULES : rules);
    const entry = isListed ? newEntry('folder', stats.mode & PERMISSION_BITS) : newEntry('skipped');
    return earlierEntry && isSame(earlierEntry, entry) ? earlierEntry : entry;
  }

  function visitIgnored(path: string, stats: Stats, rules: Rules, earlierEntry?: Entry) {
    const wasIncluded = earlierEntry !== undefined && !isNameOnly(earlierEntry);
    if (path !== excludedFolder && (includesIgnoredPath(path, wasIncluded) || rules.tracks(path)))
      return visitEntry(path, stats, insideIgnoredFolder(rules), earlierEntry);
    const entry = stats.isDirectory() ? newEntry('ignored', 0, 'folder') : newEntry('ignored', 0, 'file', stats);
    return earlierEntry && isSame(earlierEntry, entry) && hasSameStats(earlierEntry, entry) ? earlierEntry : entry;
  }

  function rulesIn(folder: string, inherited: Rules, has: (name: string) => boolean) {
    if (inherited === GIT_FOLDER_RULES) return inherited;
    let rules = folder === location.root ? inherited : insideFolder(inherited, folder);
    if (folder !== location.git?.top && has('.git')) rules = ruleReader.ofNestedRepository(folder);
    return has('.gitignore') ? ruleReader.withGitignore(rules, folder) : rules;
  }

  /** Adds a folder's listing, and those of its subfolders. Returns false if it cannot be read. */
  function listFolder(folder: string, folderStats: Stats, inherited: Rules) {
    const oldListing = previous.get(folder);
    let stamp = isCtimeReliable(folderStats)
      ? `${folderStats.ino} ${folderStats.ctimeMs} ${folderStats.mtimeMs}`
      : undefined;
    const hasSameNames = stamp !== undefined && oldListing?.stamp === stamp;
    const names = hasSameNames
      ? oldListing.entries
      : ifAccessible(() => new Set(readdirSync(toFsPath(folder), 'latin1')));
    // Treat a folder without execute permission as unreadable, or its files would seem to be deleted.
    if (!names || (!hasSameNames && !statsOf(`${folder}/.`))) return false;
    const isOverLimit = entryCount + names.size > maxEntries;
    if (isOverLimit && ifTooLarge === 'refuse') throw new CheckpointError('too-large', `more than ${maxEntries} files`);
    if (isOverLimit && !oldListing) return false;
    entryCount += names.size;

    const rules = rulesIn(folder, inherited, (name) => names.has(name));
    const oldIgnoredNames = oldListing?.matched?.rulesHash === rules.hash ? oldListing.matched.names : undefined;
    const touchedNames = touchedNamesByFolder?.get(folder);
    const ignoredNames = new Set<string>();
    const changedEntries = new Map<string, Entry | undefined>();
    // If git has seen no file touched in an unchanged folder, the loop below would skip all its watched files.
    const isQuiet = hasSameNames && touchedNamesByFolder && !touchedNames && oldIgnoredNames;
    const namesToCheck = isQuiet ? new Set([...unwatchedEntriesOf(oldListing).keys(), ...oldIgnoredNames]) : names;
    for (const name of namesToCheck.keys()) {
      const earlierEntry = oldListing?.entries.get(name);
      const isUntouched = touchedNamesByFolder && earlierEntry?.isWatched && !touchedNames?.has(name);
      if (isUntouched && oldIgnoredNames && !oldIgnoredNames.has(name)) continue;
      const path = childPath(folder, name);
      const stats = statsOf(path);
      if (!stats || (!earlierEntry && isStandInFile(path.slice(location.root.length), stats) && !rules.tracks(path))) {
        changedEntries.set(name, undefined);
        stamp = undefined;
        continue;
      }
      const canReuseMatch =
        oldIgnoredNames && earlierEntry && (hasSameNames || (earlierEntry.ino === stats.ino && stats.isFile()));
      const isIgnored = canReuseMatch
        ? oldIgnoredNames.has(name)
        : path === excludedFolder || matchesRule(rules, path, stats.isDirectory());
      if (isIgnored) ignoredNames.add(name);
      const entry = (isIgnored ? visitIgnored : visitEntry)(path, stats, rules, earlierEntry);
      // A folder that was removed as it was being listed is gone, not unreadable. A sandbox's stand-ins go just then.
      if (entry.kind === 'skipped' && !statsOf(path)) {
        changedEntries.set(name, undefined);
        stamp = undefined;
      } else if (entry !== earlierEntry) changedEntries.set(name, entry);
    }

    if (hasSameNames && oldIgnoredNames && !changedEntries.size) {
      snapshot.set(folder, oldListing);
      return true;
    }
    const listing: Listing = { entries: new Map(), stamp, matched: { names: ignoredNames, rulesHash: rules.hash } };
    for (const name of names.keys()) {
      const entry = changedEntries.has(name) ? changedEntries.get(name) : oldListing?.entries.get(name);
      if (entry) listing.entries.set(name, entry);
    }
    snapshot.set(folder, listing);
    return true;
  }

  const oldRoots = previous.get(ROOTS);
  const entries = new Map<string, Entry>();
  for (const root of roots) {
    const stats = hasRealParent(root) ? statsOf(root) : undefined;
    const rules = (root === location.root && ruleReader.inheritedBy(location)) || GIT_FOLDER_RULES;
    if (stats) entries.set(root, visitEntry(root, stats, rules, oldRoots?.entries.get(root)));
  }
  const hasSameRoots =
    oldRoots?.entries.size === entries.size &&
    [...entries].every(([root, entry]) => oldRoots.entries.get(root) === entry);
  snapshot.set(ROOTS, hasSameRoots ? oldRoots : { entries });
  return { snapshot, unreadFiles };
}
