// Reads a repository's refs, stash and index from a snapshot. Comparing the raw files would report false changes, since
// git can store one state in several ways: a ref may be loose or packed, for example.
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
 * Parses a `packed-refs` file into records by ref name. An annotated tag's record has two lines. Names are later used
 * as file paths, so unsafe ones, such as those with `..`, are dropped.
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
      /** The reflog line without its first field (the ref's previous value), which git may rewrite. */
      line,
      id,
      at: Number(seconds) * 1000,
      message,
    }),
  );

export type ReflogEntry = ReturnType<typeof parseReflog>[number];

/**
 * Reads a repository's refs, stash and HEADs from a snapshot. `ownHead` is the HEAD in `gitDir`, and `otherHeads` are
 * those of the other worktrees.
 */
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
  // Git lists stash entries in the reflog of `refs/stash`. If the reflog lacks the top entry, build it from the ref.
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
