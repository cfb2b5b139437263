// Makes a rescue: a partial backup of a git history that is too large to copy. It holds the unpushed commits and the
// files of the commits they build on. After `rm -rf .git`, it restores a shallow repository that a fetch can complete.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, outputText } from '../../git/git.ts';
import { decodePath, encodePath } from '../../git/snapshot.ts';
import { withFile } from '../files/disk.ts';
import type { GitFolders } from '../files/git-folders.ts';
import { type Entry, entryAt, isSame, newEntry, type Snapshot } from '../files/snapshot.ts';
import type { WorkerSetup } from '../layout.ts';
import type { Blobs } from '../store/blobs.ts';
import { readValue, writeValue } from '../store/values.ts';
import { isObjectId, readRefs } from './refs.ts';

export interface Rescue {
  /** The files to add to the git folder, by their paths in it. */
  files: Map<string, Entry>;
  /** The tags that point to commits which the rescue does not hold. */
  lostTags: string[];
  /** The saved commits whose parents are not saved. */
  shallowCommits: string[];
}

interface StoredRescue {
  /** The comma-separated names of the oversized pack files that the rescue was made for. */
  packs: string;
  rescue?: Rescue;
}

const rescueFileOf = ({ folder }: WorkerSetup) => join(folder, 'rescue');
const joinLines = (lines: string[]) => Buffer.from(lines.map((line) => `${line}\n`).join(''));

function skippedPacks(snapshot: Snapshot, { commonDir }: GitFolders) {
  const entries = [...(snapshot.get(`${commonDir}/objects/pack`)?.entries ?? [])];
  return entries.flatMap(([name, { kind }]) => (kind === 'skipped' && name.endsWith('.pack') ? name : [])).sort();
}

async function makeRescue(setup: WorkerSetup, blobs: Blobs, snapshot: Snapshot, { gitDir, commonDir }: GitFolders) {
  const git = gitIn(decodePath(gitDir));
  const refs = await readRefs(blobs, snapshot, commonDir, gitDir);
  const refsIn = (prefix: string) => [...refs.values].filter(([name]) => name.startsWith(prefix));
  const heads = [refs.ownHead, ...refsIn('refs/heads/').map(([, id]) => id)];
  const tips = [...heads, ...refs.stash.map(({ id }) => id)].filter(isObjectId);
  const revListOutput = await git(['rev-list', '--boundary', '--stdin', '--not', '--remotes'], {
    input: joinLines(tips),
  });
  const commits = new Set(outputText(revListOutput).split('\n'));
  const boundaryCommits = [...commits].flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  const shallowCommits = [...new Set([...boundaryCommits, ...tips.filter((id) => !commits.has(id))])];
  const peeledTags = await git(['for-each-ref', '--format=%(objectname) %(*objectname)', 'refs/tags']);
  const savedTags = outputText(peeledTags)
    .split('\n')
    .map((line) => line.split(' '))
    .flatMap(([id = '', target]) => (commits.has(target || id) ? id : []));

  const scratchFolder = join(setup.folder, 'scratch');
  rmSync(scratchFolder, { recursive: true, force: true });
  mkdirSync(scratchFolder);
  try {
    await git(['pack-objects', '-q', '--revs', '--indexed-objects', '--window=0', join(scratchFolder, 'pack')], {
      input: joinLines([...shallowCommits.map((id) => `--shallow ${id}`), ...tips, ...savedTags]),
      env: {
        GIT_OBJECT_DIRECTORY: scratchFolder,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(decodePath(`${commonDir}/objects`)),
      },
    });
    const files = new Map<string, Entry>();
    for (const name of readdirSync(scratchFolder).filter((each) => /\.(pack|idx)$/.test(each))) {
      const blob = withFile(encodePath(join(scratchFolder, name)), (descriptor, size) =>
        size > setup.limits.historyBytes ? undefined : blobs.addFile(descriptor, size),
      );
      if (!blob) return undefined;
      files.set(`objects/pack/${name}`, newEntry('file', 0o444, blob.id, blob));
    }
    await blobs.save();
    const lostTags = refsIn('refs/tags/').flatMap(([name, id]) => (savedTags.includes(id) ? [] : name));
    return { files, lostTags, shallowCommits };
  } finally {
    rmSync(scratchFolder, { recursive: true, force: true });
  }
}

export const storedRescue = (setup: WorkerSetup) => readValue<StoredRescue>(rescueFileOf(setup))?.rescue;

/**
 * Rebuilds the rescue (the partial backup of a large history) if the set of oversized packs has changed. Newer objects
 * need no rebuild, since snapshots copy them.
 */
export async function refreshRescue(setup: WorkerSetup, blobs: Blobs, snapshot: Snapshot, folders: GitFolders) {
  const packs = skippedPacks(snapshot, folders).join();
  if (!packs) return rmSync(rescueFileOf(setup), { force: true });
  if (readValue<StoredRescue>(rescueFileOf(setup))?.packs === packs) return;
  // A failed rescue is not fatal: the checkpoint still has the working files, and an undo lists the packs as skipped.
  const rescue = await makeRescue(setup, blobs, snapshot, folders).catch(() => undefined);
  writeValue(rescueFileOf(setup), { packs, rescue } satisfies StoredRescue);
}

/**
 * Returns the stored rescue if the turn destroyed the oversized packs that it backs up. Repacking also removes packs,
 * so git is asked whether the commits are really gone.
 */
export async function rescueIfNeeded(setup: WorkerSetup, start: Snapshot, end: Snapshot, folders: GitFolders) {
  const packFolder = `${folders.commonDir}/objects/pack`;
  const isIntact = (name: string) =>
    isSame(entryAt(start, `${packFolder}/${name}`), entryAt(end, `${packFolder}/${name}`));
  const rescue = skippedPacks(start, folders).every(isIntact) ? undefined : storedRescue(setup);
  if (!rescue) return undefined;
  const commitLookup = gitIn(decodePath(folders.commonDir))(['rev-list', '--no-walk', '--stdin'], {
    input: joinLines(rescue.shallowCommits),
  });
  return commitLookup.then(
    () => undefined,
    () => rescue,
  );
}
