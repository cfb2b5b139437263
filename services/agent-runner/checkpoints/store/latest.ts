// The newest snapshot of a checkout. It is stored as a base and the listings that differ from it, so that saving it
// costs little in a large checkout.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../../shared/base/files.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { Listing, Snapshot } from '../files/snapshot.ts';
import { readValue, writeValue } from './values.ts';

interface BaseSnapshot {
  id: string;
  snapshot: Snapshot;
}

export class LatestSnapshot {
  snapshot: Snapshot;
  private base?: BaseSnapshot;

  constructor(private readonly folder: string) {
    this.base = readValue<BaseSnapshot>(join(folder, 'base'));
    this.snapshot = new Map(this.base?.snapshot);
    for (const [path, listing] of readValue<Map<string, Listing | undefined>>(this.pathOf('delta')) ?? []) {
      if (listing) this.snapshot.set(path, listing);
      else this.snapshot.delete(path);
    }
  }

  /** The path of the stat index: the git index file that lists the entries marked `isWatched`. */
  get statIndex() {
    return this.pathOf('stat-index');
  }

  save(snapshot: Snapshot) {
    const { base } = this;
    if (!base) return this.saveAsBase(snapshot);
    if (!changedListings(this.snapshot, snapshot).size) return;
    writeValue(this.pathOf('delta'), changedListings(base.snapshot, snapshot));
    this.snapshot = snapshot;
  }

  saveAsBase(snapshot: Snapshot, statIndex?: Buffer) {
    const outdatedFiles = [this.pathOf('delta'), this.statIndex];
    const base = { id: newId(), snapshot };
    if (statIndex) writeAtomically(this.pathOf('stat-index', base), statIndex);
    writeValue(join(this.folder, 'base'), base);
    this.base = base;
    this.snapshot = snapshot;
    for (const path of outdatedFiles) rmSync(path, { force: true });
  }

  /**
   * The path of a file that belongs to a base snapshot. Its name includes the base's id, so that after a crash it is
   * never read together with another base.
   */
  private pathOf(name: 'delta' | 'stat-index', base = this.base) {
    return join(this.folder, `${name}.${base?.id}`);
  }
}

function changedListings(older: Snapshot, newer: Snapshot) {
  const delta = new Map<string, Listing | undefined>();
  for (const [path, listing] of newer) if (older.get(path) !== listing) delta.set(path, listing);
  for (const path of older.keys()) if (!newer.has(path)) delta.set(path, undefined);
  return delta;
}
