// Makes an undo's changes on disk. After a kill it is run again with the same changes, and does what is left.
import * as fs from 'node:fs';
import { hasRealParent, statsOf, toFsPath } from '../files/disk.ts';
import { isGitPath, isObjectFile, type Location } from '../files/git-folders.ts';
import { type Change, type Entry, hasBlob, hasSameStats, parentOf } from '../files/snapshot.ts';
import { type Blobs, inBatches, isLarge } from '../store/blobs.ts';

const TEMPORARY_FILE_NAME = '.caraka-undo.tmp';
const OWNER_RWX_BITS = 0o700;

export interface Journal {
  writes: Change[];
  /** The mode that each affected folder gets when the undo ends. Until then, read-only folders are made writable. */
  folderModes: Map<string, number>;
}

const temporaryPathIn = (folder: string) => toFsPath(`${folder}/${TEMPORARY_FILE_NAME}`);

function setFolderMode(path: string, modeFor: (mode: number) => number) {
  const stats = hasRealParent(path) ? statsOf(path) : undefined;
  if (!stats?.isDirectory()) return false;
  const mode = stats.mode & 0o7777;
  if (modeFor(mode) !== mode) fs.chmodSync(toFsPath(path), modeFor(mode));
  return true;
}

/**
 * Whether the undo may overwrite a path: it is absent, or unchanged since the plan was made. Any other path has either
 * been restored already or been edited since.
 */
function isReplaceable({ path, before }: Change, isIndex = false) {
  if (!hasRealParent(path)) return false;
  const stats = statsOf(path);
  if (!stats) return true;
  if (stats.isDirectory()) return before?.kind === 'folder' && !fs.readdirSync(toFsPath(path)).length;
  // The index is always replaceable, because even `git status` rewrites it without staging anything.
  return isIndex || (hasBlob(before) && hasSameStats(before, stats));
}

function remove(path: string) {
  const stats = statsOf(path);
  if (stats?.isDirectory()) fs.rmdirSync(toFsPath(path));
  else if (stats) fs.unlinkSync(toFsPath(path));
}

/** Writes beside the path and then renames, so that a link or a hard link there is replaced and not written through. */
function replaceFile(path: string, entry: Entry, content: Buffer | { copyOf: string }, keepsTime: boolean) {
  const temporaryPath = temporaryPathIn(parentOf(path));
  if (!Buffer.isBuffer(content)) fs.copyFileSync(content.copyOf, temporaryPath, fs.constants.COPYFILE_EXCL);
  else if (entry.kind === 'link') fs.symlinkSync(content, temporaryPath);
  else fs.writeFileSync(temporaryPath, content, { flag: 'wx', mode: 0o600 });
  if (entry.kind === 'file') fs.chmodSync(temporaryPath, entry.mode);
  if (keepsTime) fs.lutimesSync(temporaryPath, new Date(), new Date(Math.floor(entry.mtimeMs)));
  fs.renameSync(temporaryPath, toFsPath(path));
}

export async function applyJournal(blobs: Blobs, location: Location, { writes, folderModes }: Journal) {
  const folders = [...folderModes].sort(([a], [b]) => a.length - b.length);
  for (const [folder] of folders)
    if (setFolderMode(folder, (mode) => mode | OWNER_RWX_BITS)) fs.rmSync(temporaryPathIn(folder), { force: true });
  try {
    for (const write of writes.toReversed()) {
      const { before, after } = write;
      const staysSameType = after && (before?.kind === 'folder') === (after.kind === 'folder');
      if (before && !staysSameType && isReplaceable(write)) remove(write.path);
    }
    for (const { path, after } of writes)
      if (after?.kind === 'folder' && hasRealParent(path) && !statsOf(path))
        fs.mkdirSync(toFsPath(path), OWNER_RWX_BITS);

    // Objects go first, so that no ref ever points to a commit that is missing.
    const files = writes
      .flatMap((write) => (hasBlob(write.after) ? { ...write, after: write.after } : []))
      .sort((a, b) => Number(isObjectFile(location, b.path)) - Number(isObjectFile(location, a.path)));
    for (const batch of inBatches(files, ({ after }) => after.size)) {
      const contentOf = await blobs.read(batch.map(({ after }) => after).filter((entry) => !isLarge(entry)));
      for (const write of batch) {
        const { path, after } = write;
        // A restored index keeps its old modification time. With a newer one, git could miss edits to the files it
        // lists.
        const isIndex = path.endsWith('/index') && isGitPath(location, path);
        const content = isLarge(after) ? { copyOf: blobs.largePath(after) } : contentOf(after);
        if (isReplaceable(write, isIndex) && !statsOf(path)?.isDirectory()) replaceFile(path, after, content, isIndex);
      }
    }
  } finally {
    for (const [folder, mode] of folders.reverse()) {
      if (setFolderMode(folder, (unchanged) => unchanged)) fs.rmSync(temporaryPathIn(folder), { force: true });
      setFolderMode(folder, () => mode);
    }
  }
}
