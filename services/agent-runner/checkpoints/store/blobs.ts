// Holds file contents by their git object id, in a repository of Caraka's own, so that git can compress and compare
// them. Large contents are plain files beside it, which never have to fit in memory.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { type Git, outputText } from '../../git/git.ts';
import { readObjects } from '../../git/objects.ts';
import { gitOfStore } from '../../git/store.ts';
import type { Entry } from '../files/snapshot.ts';

const MIB = 2 ** 20;
const LARGE_BLOB_BYTES = 8 * MIB;
/** The approximate number of blob bytes that one git command reads or writes. */
const BATCH_BYTES = 32 * MIB;
/** An upper bound on the header bytes that git's batch commands add to each blob. */
const BLOB_HEADER_BYTES = 64;
const MAX_PACK_FILES = 150;

export type BlobRef = Pick<Entry, 'id' | 'size'>;

export const isLarge = ({ size }: Pick<Entry, 'size'>) => size > LARGE_BLOB_BYTES;
const startBlobHash = (size: number) => createHash('sha1').update(`blob ${size}\0`);
const filesIn = (folder: string) => fs.readdirSync(folder).map((name) => join(folder, name));

/** Splits items into groups whose blobs can be read with one command. */
export function* inBatches<Item>(items: Item[], sizeOf: (item: Item) => number) {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    batch.push(item);
    bytes += sizeOf(item) + BLOB_HEADER_BYTES;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length) yield batch;
}

export class Blobs {
  readonly git: Git;
  readonly objects: string;
  private readonly packFolder: string;
  private readonly largeFolder: string;
  private readonly unsaved = new Map<string, Buffer>();
  private unsavedBytes = 0;

  constructor(private readonly folder: string) {
    this.objects = join(folder, 'objects');
    this.packFolder = join(this.objects, 'pack');
    this.largeFolder = join(folder, 'large');
    for (const path of [this.packFolder, this.largeFolder, join(folder, 'refs')])
      fs.mkdirSync(path, { recursive: true, mode: 0o700 });
    fs.writeFileSync(join(folder, 'HEAD'), 'ref: refs/heads/unused\n');
    this.git = gitOfStore(folder);
  }

  /** Whether the unsaved blobs in memory fill a batch, so that the caller should `save`. */
  get isFull() {
    return this.unsavedBytes > BATCH_BYTES;
  }

  /**
   * Stores a blob, unless its id is `knownId`, which is stored already. A small blob is only in memory until `save`.
   */
  add(content: Buffer, knownId?: string): BlobRef {
    const blob = { id: startBlobHash(content.length).update(content).digest('hex'), size: content.length };
    if (blob.id === knownId || this.unsaved.has(blob.id)) return blob;
    if (isLarge(blob)) return this.addLarge(blob.size, [content]);
    this.unsaved.set(blob.id, content);
    this.unsavedBytes += blob.size + BLOB_HEADER_BYTES;
    return blob;
  }

  /** Adds the first `size` bytes of an open file. */
  addFile(descriptor: number, size: number, knownId?: string) {
    if (isLarge({ size })) return this.addLarge(size, chunksOf(descriptor, size));
    const content = Buffer.allocUnsafe(size);
    return this.add(content.subarray(0, fs.readSync(descriptor, content, 0, size, 0)), knownId);
  }

  async save() {
    if (!this.unsaved.size) return;
    const commands = [...this.unsaved.values()].flatMap((content) => [
      Buffer.from(`blob\ndata ${content.length}\n`),
      content,
    ]);
    this.unsaved.clear();
    this.unsavedBytes = 0;
    await this.git(['fast-import', '--quiet', '--depth=0'], { input: Buffer.concat(commands) });
  }

  /**
   * Loads blobs into memory, and returns a lookup function for their contents. Looking up undefined gives an empty
   * buffer.
   */
  async read(blobs: (BlobRef | undefined)[]) {
    const contents = new Map<string, Buffer>();
    const packedBlobs: BlobRef[] = [];
    for (const blob of blobs) {
      if (!blob) continue;
      const content = isLarge(blob) ? fs.readFileSync(this.largePath(blob)) : this.unsaved.get(blob.id);
      if (content) contents.set(blob.id, content);
      else packedBlobs.push(blob);
    }
    for (const batch of inBatches(packedBlobs, ({ size }) => size)) {
      const found = await readObjects(
        this.git,
        batch.map(({ id }) => id),
      );
      for (const { id, size } of batch) {
        const content = found.get(id);
        if (content?.length !== size) throw new Error(`the saved copy ${id} is gone`);
        contents.set(id, content);
      }
    }
    return (blob?: BlobRef) => contents.get(blob?.id ?? '') ?? Buffer.alloc(0);
  }

  largePath = ({ id }: BlobRef) => join(this.largeFolder, id);

  /** Whether the store has grown enough since the last `keepOnly` for another to be worth its time. */
  needsCompacting() {
    const compactedBytes = Number(fs.readFileSync(this.sizeFile, { encoding: 'utf8', flag: 'a+' }));
    const hasGrown = this.bytesOnDisk() > compactedBytes * 1.25 + BATCH_BYTES;
    return hasGrown || fs.readdirSync(this.packFolder).length > MAX_PACK_FILES;
  }

  /** Deletes every blob but these. */
  async keepOnly(blobs: Iterable<BlobRef>) {
    const [largePaths, packedLines] = [new Set<string>(), new Set<string>()];
    for (const blob of blobs) {
      if (isLarge(blob)) largePaths.add(this.largePath(blob));
      else packedLines.add(`${blob.id}\n`);
    }
    const input = Buffer.from([...packedLines].join(''));
    const packOutput = this.git(['pack-objects', '-q', '--window=0', join(this.packFolder, 'pack')], { input });
    const packName = `pack-${outputText(await packOutput)}`;
    for (const path of filesIn(this.packFolder)) if (!path.includes(packName)) fs.rmSync(path);
    for (const path of filesIn(this.largeFolder)) if (!largePaths.has(path)) fs.rmSync(path);
    fs.writeFileSync(this.sizeFile, String(this.bytesOnDisk()));
  }

  private get sizeFile() {
    return join(this.folder, 'compacted-bytes');
  }

  private bytesOnDisk = () =>
    [this.packFolder, this.largeFolder].flatMap(filesIn).reduce((sum, path) => sum + fs.statSync(path).size, 0);

  private addLarge(size: number, chunks: Iterable<Buffer>): BlobRef {
    const temporaryPath = join(this.largeFolder, 'incoming');
    const hash = startBlobHash(size);
    const descriptor = fs.openSync(temporaryPath, 'w', 0o600);
    try {
      for (const chunk of chunks) {
        hash.update(chunk);
        fs.writeFileSync(descriptor, chunk);
      }
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    const blob = { id: hash.digest('hex'), size };
    fs.renameSync(temporaryPath, this.largePath(blob));
    return blob;
  }
}

/** Reads a file piece by piece. Each piece overwrites the one before. */
function* chunksOf(descriptor: number, size: number) {
  const buffer = Buffer.allocUnsafe(MIB);
  for (let offset = 0; offset < size; offset += MIB)
    yield buffer.subarray(0, fs.readSync(descriptor, buffer, 0, Math.min(MIB, size - offset), offset));
}
