// Takes back what a turn did to a repository's refs and stash.
import { parentOf } from '../files/snapshot.ts';
import { parsePackedRefs, type Refs, readRefs, STASH } from '../history/refs.ts';
import { isBookkeepingRef, type RefChange, type RepositoryChange } from '../history/repository-change.ts';
import type { Draft } from './draft.ts';

/** Sets refs, and deletes those whose value is undefined. */
export function writeRefs(draft: Draft, commonDir: string, refs: Refs, values: Map<string, string | undefined>) {
  const packedRefs = parsePackedRefs(refs.packedText);
  for (const [name, value] of values) {
    if (value !== undefined) continue;
    packedRefs.delete(name);
    // Also delete the ref's empty parent folders, which would block a ref of the same name. Top-level folders such as
    // `refs/heads` stay, since git needs them.
    const folders: string[] = [];
    for (let folder = parentOf(name); folder.split('/').length > 2; folder = parentOf(folder)) folders.push(folder);
    for (const path of [name, ...folders]) {
      draft.put(`${commonDir}/${path}`, undefined);
      draft.put(`${commonDir}/logs/${path}`, undefined);
    }
  }
  for (const [name, value] of values) if (value !== undefined) draft.write(`${commonDir}/${name}`, `${value}\n`);
  // Rebuilding `packed-refs` from its valid records also repairs the file if an agent has corrupted it.
  const header = /^# pack-refs with:.*\n/.exec(refs.packedText)?.[0] ?? '';
  const packedText = header + [...packedRefs.values()].map(({ record }) => record).join('');
  if (packedText !== refs.packedText) draft.write(`${commonDir}/packed-refs`, packedText);
}

/** Removes the stash entries that the turn added, and puts back those that it dropped. Returns the new top entry. */
function revertStash(draft: Draft, { commonDir, stash }: RepositoryChange, refs: Refs) {
  if (!stash) return undefined;
  const entries = refs.stash.filter(({ line }) => !stash.added.includes(line));
  let insertPosition = 0;
  for (const entry of stash.before) {
    const foundPosition = entries.findIndex(({ line }) => line === entry.line);
    if (foundPosition >= 0) insertPosition = foundPosition + 1;
    else if (stash.dropped.includes(entry.line)) entries.splice(insertPosition++, 0, entry);
  }
  if (entries.length === refs.stash.length && entries.every((entry, index) => entry === refs.stash[index]))
    return undefined;
  const reflogEntries = entries.filter(({ line, id }) => line !== id);
  const lines = reflogEntries.map(
    ({ line, id }, index) => `${reflogEntries[index - 1]?.id ?? '0'.repeat(id.length)} ${line}\n`,
  );
  if (entries.length) draft.write(`${commonDir}/logs/${STASH}`, lines.join(''));
  return { top: entries.at(-1)?.id };
}

/**
 * Reverts a turn's changes to refs and the stash. Returns the reverted ref changes, and whether the stash was restored.
 */
export async function revertRefs(draft: Draft, repository: RepositoryChange) {
  const { commonDir, gitDir } = repository;
  const revertedChanges: RefChange[] = [];
  if (!repository.refs.length && !repository.stash) return { reverted: revertedChanges, restoresStash: false };
  const refs = await readRefs(draft.blobs, draft.snapshot, commonDir, gitDir);
  for (const change of repository.refs) {
    const value = refs.values.get(change.name);
    if (value === change.before) continue;
    if (value === change.after && !refs.otherHeads.includes(change.name)) revertedChanges.push(change);
    else if (!isBookkeepingRef(change.name)) draft.collisions.add(`${commonDir}/${change.name}`);
  }
  const values = new Map(revertedChanges.map(({ name, before }) => [name, before]));
  const stash = revertStash(draft, repository, refs);
  if (stash) values.set(STASH, stash.top);
  writeRefs(draft, commonDir, refs, values);
  return { reverted: revertedChanges, restoresStash: stash !== undefined };
}
