// Takes snapshots of one checkout, and copies the contents that are new into the store.
import { existsSync, readlinkSync, statfsSync } from 'node:fs';
import { encodePath } from '../../git/snapshot.ts';
import { ifAccessible, realPathOf, toFsPath, withFile } from '../files/disk.ts';
import { isObjectFile, isObjectFolder, type Location, locate } from '../files/git-folders.ts';
import { type Entry, hasBlob, hasSameStats, parentOf, ROOTS, type Snapshot } from '../files/snapshot.ts';
import type { WorkerSetup } from '../layout.ts';
import { CheckpointError } from '../results.ts';
import type { Blobs } from '../store/blobs.ts';
import type { LatestSnapshot } from '../store/latest.ts';
import { RuleReader } from './rules.ts';
import { buildStatIndex, findTouchedFiles, needsStatIndex } from './stat-index.ts';
import { type UnreadFile, type WalkOptions, walk } from './walk.ts';

const LOOSE_OBJECT_LIMIT_FACTOR = 1.25;

/** Marks an entry as skipped. Its id then changes whenever the file is written. */
function markSkipped(entry: Entry) {
  entry.kind = 'skipped';
  entry.id = `${entry.size} ${entry.mtimeMs}`;
}

export class Scanner {
  private readonly ruleReader = new RuleReader();

  constructor(
    private readonly setup: WorkerSetup,
    private readonly blobs: Blobs,
    private readonly latest: LatestSnapshot,
  ) {}

  locate(): Location {
    const location = locate(this.setup.target);
    return this.ruleReader.inheritedBy(location) ? location : { root: location.root };
  }

  /** Takes a snapshot and returns it. It does not save it as the latest snapshot: the caller does that. */
  async scan(location: Location, options: Pick<WalkOptions, 'roots' | 'includesIgnoredPath' | 'ifTooLarge'>) {
    const { home, limits } = this.setup;
    const { snapshot: previous, statIndex } = this.latest;
    const canUseStatIndex = existsSync(statIndex) && previous.get(ROOTS)?.entries.has(location.root);
    const { snapshot, unreadFiles } = walk({
      ...options,
      location,
      previous,
      touchedNamesByFolder: canUseStatIndex
        ? await findTouchedFiles(this.blobs.git, statIndex, location.root)
        : undefined,
      ruleReader: this.ruleReader,
      excludedFolder: realPathOf(encodePath(home)) ?? '',
      maxEntries: limits.files,
    });
    if (unreadFiles.length) {
      this.applyLimits(location, snapshot, unreadFiles, options.ifTooLarge);
      this.leaveRoomOnDisk(unreadFiles, options.ifTooLarge);
    }
    for (const file of unreadFiles) {
      if (hasBlob(file.entry)) this.copy(file);
      if (this.blobs.isFull) await this.blobs.save();
    }
    await this.blobs.save();
    return snapshot;
  }

  /** Rebuilds the stat index, which speeds up later scans, if many files are missing from it. */
  refreshStatIndex() {
    const [root] = this.latest.snapshot.get(ROOTS)?.entries.keys() ?? [];
    if (!root || !needsStatIndex(this.latest.snapshot, root)) return;
    const { snapshot, index } = buildStatIndex(this.latest.snapshot, root);
    this.latest.saveAsBase(snapshot, index);
  }

  /** Skips each oversized file. If the total is still over a limit, fails or skips the largest unread files. */
  private applyLimits(
    location: Location,
    snapshot: Snapshot,
    unreadFiles: UnreadFile[],
    ifTooLarge: WalkOptions['ifTooLarge'],
  ) {
    const { limits } = this.setup;
    for (const { path, entry } of unreadFiles)
      if (entry.size > limits.fileBytes && !isObjectFile(location, path)) markSkipped(entry);
    const budgetNameOf = (folder: string) => (isObjectFolder(location, folder) ? 'history' : 'files');
    const bytesByBudget = { history: 0, files: 0 };
    for (const [folder, { entries }] of snapshot) {
      const budgetName = budgetNameOf(folder);
      for (const entry of entries.values()) if (hasBlob(entry)) bytesByBudget[budgetName] += entry.size;
    }
    if (bytesByBudget.files > limits.bytes && ifTooLarge === 'refuse')
      throw new CheckpointError('too-large', `more than ${limits.bytes} bytes`);
    if (bytesByBudget.files <= limits.bytes && bytesByBudget.history <= limits.historyBytes) return;
    for (const { path, entry } of unreadFiles.toSorted((a, b) => b.entry.size - a.entry.size)) {
      const budgetName = budgetNameOf(parentOf(path));
      // Loose objects are the newest work, so they get room even when packs have used up the limit.
      const historyBytes = limits.historyBytes * (path.endsWith('.pack') ? 1 : LOOSE_OBJECT_LIMIT_FACTOR);
      if (!hasBlob(entry) || bytesByBudget[budgetName] <= (budgetName === 'files' ? limits.bytes : historyBytes))
        continue;
      bytesByBudget[budgetName] -= entry.size;
      markSkipped(entry);
    }
  }

  /** Limits a scan to half of the free disk space. On a full disk, the bridge could not even report the failure. */
  private leaveRoomOnDisk(unreadFiles: UnreadFile[], ifTooLarge: WalkOptions['ifTooLarge']) {
    const { blocks, bavail, bsize } = statfsSync(this.setup.folder);
    const entries = unreadFiles.map(({ entry }) => entry).filter(hasBlob);
    let excessBytes = entries.reduce((sum, { size }) => sum + size, 0) - (bavail * bsize) / 2;
    // `blocks` is 0 on file systems that do not report their size, so the check is skipped there.
    if (excessBytes <= 0 || !blocks) return;
    if (ifTooLarge === 'refuse') throw new CheckpointError('no-space');
    for (const entry of entries.sort((a, b) => b.size - a.size)) {
      if (excessBytes <= 0) return;
      excessBytes -= entry.size;
      markSkipped(entry);
    }
  }

  private copy({ path, entry, earlierEntry }: UnreadFile) {
    const blob =
      entry.kind === 'link'
        ? ifAccessible(() => this.blobs.add(readlinkSync(toFsPath(path), 'buffer'), earlierEntry?.id))
        : withFile(path, (descriptor) => this.blobs.addFile(descriptor, entry.size, earlierEntry?.id));
    if (blob) Object.assign(entry, blob);
    // If the file is unchanged but no longer readable, reuse the copy from the earlier snapshot.
    else if (earlierEntry?.kind === 'file' && hasSameStats(earlierEntry, entry)) entry.id = earlierEntry.id;
    else markSkipped(entry);
  }
}
