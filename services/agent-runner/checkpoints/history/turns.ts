// The stored turns of one checkout. A turn holds only what differs between its two snapshots.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../../../shared/base/files.ts';
import { newId } from '../../../../shared/base/ids.ts';
import type { Location } from '../files/git-folders.ts';
import { type Change, hasBlob } from '../files/snapshot.ts';
import type { Limits } from '../limits.ts';
import { CheckpointError, type RecordedTurn, type UndoPlan } from '../results.ts';
import { readValue, writeValue } from '../store/values.ts';
import type { RepositoryChange } from './repository-change.ts';
import type { Rescue } from './rescue.ts';

export interface Turn extends RecordedTurn {
  location: Location;
  /** The changes outside every repository's git folder. */
  files: Change[];
  repositories: RepositoryChange[];
  /** The changed files and git folders that an undo leaves alone, because someone else may have changed them. */
  sharedPaths: string[];
  wasFolderShared: UndoPlan['wasFolderShared'];
  /** The git objects that were deleted during this turn or before the next. An undo may bring back refs to them. */
  lostObjects: Change[];
  /** Set if the turn destroyed a history that was too large to copy. */
  rescue?: Rescue;
  /** The ids of the turns that this one took back. Set only for an undo. */
  undid?: string[];
  /** The plan that was carried out. Set only if this turn is an undo that finished. */
  plan?: UndoPlan;
}

interface TurnSummary extends RecordedTurn {
  file: string;
  /** The size of the old file contents that are stored so that this turn can be undone. */
  bytes: number;
}

export const allChangesOf = (turn: Turn) => [...turn.files, ...turn.repositories.flatMap(({ files }) => files)];

export class Turns {
  private readonly folder: string;
  private summaries: TurnSummary[];

  constructor(
    parent: string,
    private readonly limits: Limits,
  ) {
    this.folder = join(parent, 'turns');
    mkdirSync(this.folder, { recursive: true });
    this.summaries = readJsonFile<TurnSummary[]>(join(this.folder, 'list.json')) ?? [];
  }

  /** Lists the stored turns, oldest first. */
  list = (): RecordedTurn[] => this.summaries.map(({ id, beganAt }) => ({ id, beganAt }));
  has = (id: string) => this.summaries.some((summary) => summary.id === id);

  /** Reads these turns, oldest first. Throws if one is not stored. */
  read(ids: string[]) {
    const summaries = this.summaries.filter(({ id }) => ids.includes(id));
    const turns = summaries.flatMap(({ file }) => readValue<Turn>(join(this.folder, file)) ?? []);
    if (turns.length < new Set(ids).size) throw new CheckpointError('no-checkpoint');
    return turns;
  }

  /** Adds a turn, or replaces the last one if it has the same id. */
  write(turn: Turn) {
    const { id, beganAt } = turn;
    const replacedEntries = [...new Set([...allChangesOf(turn), ...turn.lostObjects])].map(({ before }) => before);
    const bytes = replacedEntries.filter(hasBlob).reduce((sum, { size }) => sum + size, 0);
    const file = newId();
    writeValue(join(this.folder, file), turn);
    this.keep([...this.summaries.filter((each) => each.id !== id), { id, beganAt, file, bytes }]);
  }

  forgetExpired() {
    const unexpiredSummaries = this.summaries.filter(({ beganAt }) => Date.now() - beganAt < this.limits.ageMs);
    if (unexpiredSummaries.length < this.summaries.length) this.keep(unexpiredSummaries);
  }

  /** Stores the newest of these turns that fit the limits, and deletes all others. */
  private keep(summaries: TurnSummary[]) {
    const keptSummaries = summaries.slice(-this.limits.turns);
    while (keptSummaries.length > 1 && keptSummaries.reduce((sum, { bytes }) => sum + bytes, 0) > this.limits.turnBytes)
      keptSummaries.shift();
    writeAtomically(join(this.folder, 'list.json'), JSON.stringify(keptSummaries));
    this.summaries = keptSummaries;
    for (const name of readdirSync(this.folder))
      if (name !== 'list.json' && !keptSummaries.some(({ file }) => file === name)) rmSync(join(this.folder, name));
  }
}
