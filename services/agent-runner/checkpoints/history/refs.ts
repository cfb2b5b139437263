// Reads a repository's refs, stash and index from a snapshot. Git stores the same state in several ways, such as a ref
// that is loose or packed, so comparing the files would show changes that are none.
import { emptyIndex, parseIndex } from '../files/git-index.ts';
import { type Entry, entriesBelow, entryAt, hasBlob, type Snapshot } from '../files/snapshot.ts';
import type { Blobs } from '../store/blobs.ts';

export const STASH = 'refs/stash';
export const isObjectId = (value = '') => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(value);

/** Reads files from a snapshot as Latin-1 strings, by path. A file that it lacks is empty. */
export async function readTexts(blobs: Blobs, snapshot: Snapshot, paths: string[]) {
  const contentOf = await blobs.read(paths.map((path) => entryAt(snapshot, path)).filter(hasBlob));
  return (path: string) => contentOf(entryAt(snapshot, path)).toString('latin1');
}

export const filesBelow = (snapshot: Snapshot, folder: string) =>
  [...entriesBelow(snapshot, folder)].flatMap(([path, entry]) =>
    hasBlob(entry) && !path.endsWith('.lock') ? path : [],
  );

/**
 * The records in a `packed-refs` file, by ref. A tag's record has a second line. A name becomes a path, so one with
 * `..` or the like is dropped.
 */
export const parsePackedRefs = (text: string) =>
  new Map(
    [...text.matchAll(/^([0-9a-f]{40,64}) (refs\/(?!.*(?:\.\.|\/\.|\/\/))[^\0\n]+)\n(\^[0-9a-f]+\n)?/gm)].map(
      ([record, id = '', name = '']) => [name, { id, record }],
    ),
  );

/** The lines of a reflog, oldest first. */
export const parseReflog = (text: string) =>
  [...text.matchAll(/^[0-9a-f]+ (([0-9a-f]+) [^\t\n]*> (\d+) [-+]\d+\t?([^\n]*))/gm)].map(
    ([, line = '', id = '', seconds, message = '']) => ({
      /** The line without its first field, the ref's previous value, which changes when an older line is removed. */
      line,
      id,
      at: Number(seconds) * 1000,
      message,
    }),
  );

export type ReflogEntry = ReturnType<typeof parseReflog>[number];

/** `gitDir` is the git folder of the checkout whose HEAD is `ownHead`. */
export async function readRefs(blobs: Blobs, snapshot: Snapshot, commonDir: string, gitDir: string) {
  const worktreeNames = [...(snapshot.get(`${commonDir}/worktrees`)?.entries.keys() ?? [])];
  const otherGitDirs = [commonDir, ...worktreeNames.map((name) => `${commonDir}/worktrees/${name}`)].filter(
    (folder) => folder !== gitDir,
  );
  const looseFiles = filesBelow(snapshot, `${commonDir}/refs`);
  const [packedFile, stashFile] = [`${commonDir}/packed-refs`, `${commonDir}/logs/${STASH}`];
  const headFiles = [gitDir, ...otherGitDirs].map((folder) => `${folder}/HEAD`);
  const textOf = await readTexts(blobs, snapshot, [packedFile, stashFile, ...headFiles, ...looseFiles]);

  const packedText = textOf(packedFile);
  const values = new Map([...parsePackedRefs(packedText)].map(([name, { id }]) => [name, id]));
  for (const path of looseFiles) values.set(path.slice(commonDir.length + 1), textOf(path).trim());
  const [ownHead = '', ...otherHeads] = headFiles.map((path) =>
    textOf(path)
      .trim()
      .replace(/^ref: /, ''),
  );
  const stashTop = values.get(STASH);
  const stash = stashTop ? parseReflog(textOf(stashFile)) : [];
  // The stash is its ref's reflog, but the ref can outlive that. Such an entry has only an id.
  if (stashTop && stash.at(-1)?.id !== stashTop) stash.push({ line: stashTop, id: stashTop, at: 0, message: '' });
  return { values, packedText, stash, ownHead, otherHeads, otherGitDirs };
}

export type Refs = Awaited<ReturnType<typeof readRefs>>;

/** Parses index files. Undefined if any of them is damaged, split or sparse, and so can only be restored whole. */
export async function readIndexes(blobs: Blobs, entries: (Entry | undefined)[]) {
  if (entries.some((entry) => entry && entry.kind !== 'file')) return undefined;
  const contentOf = await blobs.read(entries);
  const indexes = entries.map((entry) => (entry ? parseIndex(contentOf(entry)) : emptyIndex()));
  return indexes.every((index) => index?.isComplete) ? indexes.filter((index) => index !== undefined) : undefined;
}
