// Saves what matters of a history that is too large to copy: the commits that no remote has, and the files of the
// commits that they build on. After `rm -rf .git` that gives a shallow repository, which a fetch can complete.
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
  /** The tags whose commits are not among the saved ones. */
  lostTags: string[];
  /** The saved commits whose parents are not saved. */
  shallowCommits: string[];
}

interface Stored {
  /** The packs that were too large, for which this stands in. */
  packs: string;
  rescue?: Rescue;
}

const storedFile = ({ folder }: WorkerSetup) => join(folder, 'rescue');
const linesOf = (lines: string[]) => Buffer.from(lines.map((line) => `${line}\n`).join(''));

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
  const listing = await git(['rev-list', '--boundary', '--stdin', '--not', '--remotes'], { input: linesOf(tips) });
  const commits = new Set(outputText(listing).split('\n'));
  const boundary = [...commits].flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  const shallowCommits = [...new Set([...boundary, ...tips.filter((id) => !commits.has(id))])];
  const peeledTags = await git(['for-each-ref', '--format=%(objectname) %(*objectname)', 'refs/tags']);
  const savedTags = outputText(peeledTags)
    .split('\n')
    .map((line) => line.split(' '))
    .flatMap(([id = '', target]) => (commits.has(target || id) ? id : []));

  const scratch = join(setup.folder, 'scratch');
  rmSync(scratch, { recursive: true, force: true });
  mkdirSync(scratch);
  try {
    await git(['pack-objects', '-q', '--revs', '--indexed-objects', '--window=0', join(scratch, 'pack')], {
      input: linesOf([...shallowCommits.map((id) => `--shallow ${id}`), ...tips, ...savedTags]),
      env: {
        GIT_OBJECT_DIRECTORY: scratch,
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(decodePath(`${commonDir}/objects`)),
      },
    });
    const files = new Map<string, Entry>();
    for (const name of readdirSync(scratch).filter((each) => /\.(pack|idx)$/.test(each))) {
      const blob = withFile(encodePath(join(scratch, name)), (descriptor, size) =>
        size > setup.limits.historyBytes ? undefined : blobs.addFile(descriptor, size),
      );
      if (!blob) return undefined;
      files.set(`objects/pack/${name}`, newEntry('file', 0o444, blob.id, blob));
    }
    await blobs.save();
    const lostTags = refsIn('refs/tags/').flatMap(([name, id]) => (savedTags.includes(id) ? [] : name));
    return { files, lostTags, shallowCommits };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export const storedRescue = (setup: WorkerSetup) => readValue<Stored>(storedFile(setup))?.rescue;

/** Makes a rescue when the packs that are too large have changed. Objects that are newer than it are copied anyway. */
export async function refreshRescue(setup: WorkerSetup, blobs: Blobs, snapshot: Snapshot, folders: GitFolders) {
  const packs = skippedPacks(snapshot, folders).join();
  if (!packs) return rmSync(storedFile(setup), { force: true });
  if (readValue<Stored>(storedFile(setup))?.packs === packs) return;
  // If git cannot do it, the checkpoint still holds the files, and an undo reports the lost packs as skipped.
  const rescue = await makeRescue(setup, blobs, snapshot, folders).catch(() => undefined);
  writeValue(storedFile(setup), { packs, rescue } satisfies Stored);
}

/** The stored rescue, if a turn lost the packs that it stands in for. Repacking replaces packs but loses nothing. */
export async function rescueIfNeeded(setup: WorkerSetup, start: Snapshot, end: Snapshot, folders: GitFolders) {
  const packFolder = `${folders.commonDir}/objects/pack`;
  const isIntact = (name: string) =>
    isSame(entryAt(start, `${packFolder}/${name}`), entryAt(end, `${packFolder}/${name}`));
  const rescue = skippedPacks(start, folders).every(isIntact) ? undefined : storedRescue(setup);
  if (!rescue) return undefined;
  const check = gitIn(decodePath(folders.commonDir))(['rev-list', '--no-walk', '--stdin'], {
    input: linesOf(rescue.shallowCommits),
  });
  return check.then(
    () => undefined,
    () => rescue,
  );
}
