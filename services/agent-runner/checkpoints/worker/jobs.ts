// Implements the jobs of a checkout's worker. While a turn is open, the latest snapshot is that turn's starting state.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../../../shared/base/files.ts';
import { type Location, lostObjectsAmong, rootsOf } from '../files/git-folders.ts';
import { compareSnapshots, entryAt, hasBlob, isReversible, parentOf, type Snapshot } from '../files/snapshot.ts';
import { countChanges, listFiles, readDiff } from '../history/diff.ts';
import { withMovedInFilesIgnored } from '../history/moved-in.ts';
import { withoutOtherWork, writtenAfterTest, writtenByOthersTest } from '../history/other-work.ts';
import { changesGit, groupChangesByRepository } from '../history/repository-change.ts';
import { refreshRescue, rescueIfNeeded, storedRescue } from '../history/rescue.ts';
import { allChangesOf, type Turn, Turns } from '../history/turns.ts';
import { type OpenTurn, openTurnFile, storeFolder, type WorkerSetup } from '../layout.ts';
import {
  CheckpointError,
  type DoneResult,
  type Jobs,
  type TurnEndHints,
  type UndoPlan,
  type UndoScope,
} from '../results.ts';
import { Scanner } from '../scan/scanner.ts';
import { withoutStandInFolders } from '../scan/stand-ins.ts';
import { Blobs } from '../store/blobs.ts';
import { LatestSnapshot } from '../store/latest.ts';
import { readValue, writeValue } from '../store/values.ts';
import { applyJournal, type Journal } from '../undo/apply.ts';
import { Draft } from '../undo/draft.ts';
import { planUndo } from '../undo/plan.ts';
import { withOnlyPaths, withoutUndoneFiles } from '../undo/scope.ts';

const DONE: DoneResult = { type: 'done' };
const LARGE_CHECKOUT_FILES = 20_000;

interface StartedTurn extends OpenTurn {
  location: Location;
  roots: string[];
  /** The ids of the turns to take back. Set only for an undo, which also has a journal file on disk. */
  undid?: string[];
}

type UndoJournal = Journal & { plan: UndoPlan };

export class CheckoutJobs implements Jobs {
  private readonly blobs: Blobs;
  private readonly latest: LatestSnapshot;
  private readonly history: Turns;
  private readonly scanner: Scanner;
  private readonly journalFile: string;

  constructor(private readonly setup: WorkerSetup) {
    this.blobs = new Blobs(storeFolder(setup.folder));
    this.latest = new LatestSnapshot(setup.folder);
    this.history = new Turns(setup.folder, setup.limits);
    this.scanner = new Scanner(setup, this.blobs, this.latest);
    this.journalFile = join(setup.folder, 'undo-journal');
    this.history.forgetExpired();
  }

  async warm() {
    if (!this.openTurn) await this.takeStartSnapshot();
    return DONE;
  }

  async begin(id: string) {
    if (this.openTurn?.id === id) return DONE;
    // Close any turn that was left open. Ignore a failure, so that the new turn still gets its checkpoint.
    await this.endOpenTurn().catch(() => {});
    this.history.forgetExpired();
    const location = await this.takeStartSnapshot();
    this.open({ id, location, roots: rootsOf(location) });
    return DONE;
  }

  async end(id: string, hints: TurnEndHints) {
    if (this.openTurn?.id === id) return this.endOpenTurn(hints);
    if (!this.history.has(id)) throw new CheckpointError('no-checkpoint');
    return DONE;
  }

  private async endOpenTurn(hints: TurnEndHints = {}) {
    const startedTurn = this.openTurn;
    try {
      if (startedTurn && !this.history.has(startedTurn.id))
        await (startedTurn.undid ? this.finishUndo(startedTurn) : this.record(startedTurn, hints));
    } finally {
      rmSync(openTurnFile(this.setup.folder), { force: true });
      rmSync(this.journalFile, { force: true });
    }
    return DONE;
  }

  async turns() {
    this.history.forgetExpired();
    return { type: 'turns' as const, turns: this.history.list() };
  }

  async changesOf(ids: string[]) {
    const turns = this.history.read(ids);
    const gitChanged = turns.some(({ repositories }) => repositories.some(changesGit));
    return { type: 'counts' as const, ...(await countChanges(this.blobs, this.setup.folder, turns)), gitChanged };
  }

  async diffOf(ids: string[]) {
    return { type: 'diff' as const, changes: await readDiff(this.blobs, this.setup.folder, this.history.read(ids)) };
  }

  async filesOf(ids: string[]) {
    return { type: 'files' as const, ...(await listFiles(this.blobs, this.setup.folder, this.history.read(ids))) };
  }

  async planUndo(ids: string[], scope: UndoScope) {
    return (await this.draftUndo(ids, scope)).answer;
  }

  async undo(ids: string[], digest: string, undoId: string, scope: UndoScope) {
    if (!this.history.has(undoId)) {
      const { answer, writes, draft, location, roots } = await this.draftUndo(ids, scope);
      if (answer.type === 'collision') return answer;
      if (answer.digest !== digest) return { type: 'outdated' as const, plan: answer };
      const folderModes = new Map<string, number>();
      for (const folder of new Set(writes.flatMap(({ path }) => [parentOf(path), path]))) {
        const entry = [draft.get(folder), entryAt(draft.current, folder)].find((each) => each?.kind === 'folder');
        if (entry) folderModes.set(folder, entry.mode);
      }
      await this.blobs.save();
      writeValue(this.journalFile, { writes, folderModes, plan: answer } satisfies UndoJournal);
      this.open({ id: undoId, location, roots, undid: ids });
      await this.endOpenTurn();
    }
    const plan = this.history.read([undoId])[0]?.plan;
    if (!plan) throw new CheckpointError('error', 'this undo failed partway');
    return { type: 'undone' as const, plan };
  }

  /** Finishes an undo that a kill cut short. Every job starts with this, so that none sees a half-restored checkout. */
  async resumeUndo() {
    if (this.openTurn?.undid) await this.endOpenTurn();
  }

  refreshStatIndex = () => this.scanner.refreshStatIndex();

  async tidy() {
    if (existsSync(this.journalFile) || !this.blobs.needsCompacting()) return DONE;
    const turns = this.history.read(this.history.list().map(({ id }) => id));
    const changes = turns.flatMap((turn) => [...allChangesOf(turn), ...turn.lostObjects]);
    const currentEntries = [...this.latest.snapshot.values()].flatMap(({ entries }) => [...entries.values()]);
    const rescues = [storedRescue(this.setup), ...turns.map(({ rescue }) => rescue)];
    const entries = [
      ...currentEntries,
      ...changes.flatMap(({ before, after }) => [before, after]),
      ...rescues.flatMap((rescue) => [...(rescue?.files.values() ?? [])]),
    ];
    await this.blobs.keepOnly(entries.filter(hasBlob));
    return DONE;
  }

  get isLarge() {
    return (
      [...this.latest.snapshot.values()].reduce((sum, { entries }) => sum + entries.size, 0) > LARGE_CHECKOUT_FILES
    );
  }

  private get openTurn() {
    return readJsonFile<StartedTurn>(openTurnFile(this.setup.folder));
  }

  private open(turn: Omit<StartedTurn, 'beganAt' | 'target'>) {
    const startedTurn: StartedTurn = { ...turn, beganAt: Date.now(), target: this.setup.target };
    writeAtomically(openTurnFile(this.setup.folder), JSON.stringify(startedTurn));
  }

  /** Takes and saves the snapshot that the next turn starts from. Returns the checkout's location. */
  private async takeStartSnapshot() {
    const location = this.scanner.locate();
    const snapshot = await this.scanner.scan(location, {
      roots: rootsOf(location),
      includesIgnoredPath: () => false,
      ifTooLarge: 'refuse',
    });
    if (entryAt(snapshot, location.root)?.kind !== 'folder')
      throw new CheckpointError('error', `cannot read the folder ${this.setup.target.path}`);
    if (location.git) await refreshRescue(this.setup, this.blobs, snapshot, location.git);
    this.saveSnapshotBetweenTurns(snapshot, location);
    return location;
  }

  /**
   * Saves a snapshot taken between turns as the latest. Git objects deleted since the previous snapshot are added to
   * the last turn's `lostObjects`, because an undo may need them.
   */
  private saveSnapshotBetweenTurns(snapshot: Snapshot, location: Location) {
    const lastId = this.history.list().at(-1)?.id;
    const newlyLostObjects = lastId ? lostObjectsAmong(location, compareSnapshots(this.latest.snapshot, snapshot)) : [];
    for (const turn of lastId && newlyLostObjects.length ? this.history.read([lastId]) : [])
      this.history.write({ ...turn, lostObjects: [...turn.lostObjects, ...newlyLostObjects] });
    this.latest.save(snapshot);
  }

  /** Takes a turn's closing snapshot, and stores the turn. An undo passes its `journal`, and its `plan` if it finished. */
  private async record(startedTurn: StartedTurn, hints: TurnEndHints, journal?: Journal, plan?: UndoPlan) {
    const { id, beganAt, location, roots, undid } = startedTurn;
    const start = this.latest.snapshot;
    if (!start.size) throw new CheckpointError('no-checkpoint');
    const writtenPaths = new Set(journal && [...journal.folderModes.keys(), ...journal.writes.map(({ path }) => path)]);
    // Keep scanning each path that the start snapshot had, so that a new ignore rule does not look like a deletion.
    const includesIgnoredPath = (path: string, wasIncluded: boolean) => wasIncluded || writtenPaths.has(path);
    const end = await this.scanner.scan(location, { roots, includesIgnoredPath, ifTooLarge: 'skip' });
    const differences = compareSnapshots(start, end);
    const changes = undid
      ? differences
      : withoutStandInFolders(location.root, start, end, withMovedInFilesIgnored(start, beganAt, differences));
    const snapshotPair = { blobs: this.blobs, start, end };
    const ownWork = await withoutOtherWork(
      snapshotPair,
      location,
      await groupChangesByRepository(snapshotPair, location, changes),
      {
        isLater: journal ? writtenByOthersTest(journal.writes) : writtenAfterTest(hints.stoppedBy),
        busyFolders: hints.busyFolders ?? [],
      },
    );
    const lostObjects = lostObjectsAmong(location, changes);
    const rescue = location.git && (await rescueIfNeeded(this.setup, start, end, location.git));
    this.history.write({ id, beganAt, location, ...ownWork, lostObjects, rescue, undid, plan });
    this.latest.save(end);
  }

  private async finishUndo(startedTurn: StartedTurn) {
    const journal = readValue<UndoJournal>(this.journalFile);
    if (!journal) return this.record(startedTurn, {});
    try {
      await applyJournal(this.blobs, startedTurn.location, journal);
    } catch (error) {
      // Record the part that was done, so that it can be taken back, or completed by another undo.
      await this.record(startedTurn, {}, journal);
      throw error;
    }
    await this.record(startedTurn, {}, journal, journal.plan);
  }

  private async draftUndo(ids: string[], { paths, fileUndos = [] }: UndoScope) {
    const earlierUndos = this.history.read(fileUndos);
    const [firstTurn, ...laterTurns] = this.history
      .read(ids)
      .map((turn) => withoutUndoneFiles(paths ? withOnlyPaths(turn, paths) : turn, earlierUndos));
    if (!firstTurn) throw new CheckpointError('no-checkpoint');
    if (this.openTurn) throw new CheckpointError('busy');
    const turns: [Turn, ...Turn[]] = [firstTurn, ...laterTurns];
    const { location } = firstTurn;
    const roots = [...new Set(turns.flatMap((turn) => rootsOf(turn.location)))];
    // Scan the paths to restore even if git now ignores them, so that later edits to them are seen as collisions.
    const changedPaths = new Set<string>();
    for (const change of turns.flatMap(allChangesOf).filter(isReversible))
      for (let { path } = change; path && !changedPaths.has(path); path = parentOf(path)) changedPaths.add(path);
    const currentSnapshot = await this.scanner.scan(location, {
      roots,
      includesIgnoredPath: (path) => changedPaths.has(path),
      ifTooLarge: 'skip',
    });
    this.saveSnapshotBetweenTurns(currentSnapshot, location);

    const storedIds = this.history.list().map(({ id }) => id);
    const objectsLostSince = this.history
      .read(storedIds.slice(storedIds.indexOf(firstTurn.id)))
      .flatMap((turn) => turn.lostObjects);
    const draft = new Draft(currentSnapshot, roots, this.blobs);
    return { ...(await planUndo(draft, turns, objectsLostSince)), draft, location, roots };
  }
}
