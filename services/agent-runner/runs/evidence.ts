// Takes the two checkpoints of each turn, and reports what changed between them.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonFile } from '../../../shared/base/files.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RequestOf } from '../../../shared/wire/messages.ts';
import { relativeIfInside } from '../assess/paths.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { Target } from '../checkpoints/layout.ts';
import type { DoneResult, Failure } from '../checkpoints/results.ts';
import type { Checkout } from '../workspaces/find.ts';

/** A turn that may have written, and whose evidence the gateway does not have yet. */
interface UnreportedTurn {
  run: string;
  workspace: string;
  target: Target;
  /** False if the checkpoints do not show this turn's work alone, so that it must not be undone from them. */
  hasCheckpoint: boolean;
  /** The folders of the other checkouts in which an agent wrote during this turn. */
  busyFolders: string[];
}

/** The handle through which one turn reports its writes and its end to the `ChangeRecorder`. */
export interface TurnRecord {
  /** Resolves once the checkpoint of the turn's start is made, or has failed. */
  begun: Promise<DoneResult | Failure>;
  /** Gives up on the checkpoint of the turn's start, unless it is already made. */
  abortBegin(): void;
  /** Call this before the turn writes. What changes during a turn that never calls it is not the agent's work. */
  recordWrite(): void;
  /** Like `recordWrite`, for a turn that a person lets write although its checkpoint was not made. */
  recordWriteWithoutCheckpoint(): void;
  hasWritten(): boolean;
  /** Takes the checkpoint of the turn's end. The evidence is sent only after `answerSent` has resolved. */
  end(failedCommands: number, answerSent: Promise<unknown>): void;
}

type Changes = Omit<RequestOf<'run.evidence'>, 'type' | 'run' | 'failedCommands'>;

const NO_CHANGES: Changes = { files: 0, added: 0, removed: 0, checkpoints: 'same' };
const NO_CHECKPOINT: Changes = { ...NO_CHANGES, checkpoints: 'missing' };

/**
 * The record of a read-only turn. It takes no checkpoint, because beginning one would end the recording of a turn that
 * is running in the same checkout.
 */
export const READ_ONLY_RECORD: TurnRecord = {
  begun: Promise.resolve({ type: 'done' }),
  abortBegin() {},
  recordWrite() {},
  recordWriteWithoutCheckpoint() {},
  hasWritten: () => false,
  end() {},
};

export class ChangeRecorder {
  /** The turns that have written and not ended. */
  private readonly writingTurns = new Set<UnreportedTurn>();
  private readonly openTurns = new Set<UnreportedTurn>();
  /** The ended turns that are not reported yet, each with the promise of its report. */
  private readonly endingTurns = new Map<UnreportedTurn, Promise<unknown>>();
  /** The folder with one file for each unreported turn, so that the next runner can report it if this one is killed. */
  private readonly recoveryFolder: string;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly checkpoints: Checkpoints,
  ) {
    this.recoveryFolder = join(service.home.run, 'unreported');
  }

  /** Prepares a checkout's checkpoints ahead of a turn. */
  warm = (checkout: Checkout) => this.checkpoints.warm(checkout);

  /** Starts to record a turn. The checkpoint is made in another process, so the caller need not wait for it. */
  begin(run: string, { slug, path, fork }: Checkout, { isPromptWaiting = false } = {}): TurnRecord {
    const busyFolders = [...this.writingTurns].map(({ target }) => target.path);
    const turn = { run, workspace: slug, target: { path, slug, fork }, hasCheckpoint: true, busyFolders };
    this.openTurns.add(turn);
    const beginController = new AbortController();
    if (!isPromptWaiting) this.checkpoints.postponeNextJob(turn.target);
    const begun = this.checkpoints.begin(turn.target, run, beginController.signal);
    let hasWritten = false;
    const recordWrite = () => {
      if (!hasWritten) this.startWriting(turn);
      hasWritten = true;
    };
    return {
      begun,
      abortBegin: () => beginController.abort(),
      recordWrite,
      recordWriteWithoutCheckpoint: () => {
        beginController.abort();
        // An earlier turn whose last checkpoint is still being made would be blamed for this turn's writes.
        for (const affectedTurn of [turn, ...this.endingTurnsIn(slug)]) affectedTurn.hasCheckpoint = false;
        hasWritten = true;
        this.startWriting(turn);
      },
      hasWritten: () => hasWritten,
      end: (failedCommands, answerSent) => {
        this.openTurns.delete(turn);
        this.writingTurns.delete(turn);
        this.checkpoints.postponeNextJob(turn.target);
        // What changed during a turn that only read was changed by someone else, so it is not counted.
        if (!hasWritten) void this.checkpoints.discard(turn.target, run);
        const changes = hasWritten ? this.endAndCount(turn) : NO_CHANGES;
        this.track(
          turn,
          answerSent.then(async () => this.report(turn, await changes, failedCommands)),
        );
      },
    };
  }

  /** Reports the turns that an earlier runner left unreported. Call it once, before any run starts. */
  recover() {
    mkdirSync(this.recoveryFolder, { recursive: true });
    for (const name of readdirSync(this.recoveryFolder)) {
      const turn = readJsonFile<UnreportedTurn>(join(this.recoveryFolder, name));
      if (turn)
        this.track(
          turn,
          this.endAndCount(turn).then((changes) => this.report(turn, changes, 0)),
        );
    }
  }

  /** Resolves once the gateway has the evidence of every turn that has ended in the workspace, or in all workspaces. */
  async flush(workspace?: string) {
    const turns = workspace ? this.endingTurnsIn(workspace) : [...this.endingTurns.keys()];
    await Promise.all(turns.map((turn) => this.endingTurns.get(turn)));
  }

  /** Whether a running turn writes in this folder, or in one inside or around it. */
  isAgentWritingIn = (folder: string) =>
    [...this.writingTurns].some(
      ({ target: { path } }) => (relativeIfInside(folder, path) ?? relativeIfInside(path, folder)) !== undefined,
    );

  private startWriting(turn: UnreportedTurn) {
    // A call can be allowed just as its turn ends.
    if (!this.openTurns.has(turn)) return;
    this.writingTurns.add(turn);
    for (const otherTurn of this.openTurns) if (otherTurn !== turn) otherTurn.busyFolders.push(turn.target.path);
    this.save(turn);
  }

  private endingTurnsIn = (workspace: string) =>
    [...this.endingTurns.keys()].filter((turn) => turn.workspace === workspace);

  private fileOf = ({ run }: UnreportedTurn) => join(this.recoveryFolder, encodeURIComponent(run));

  private save(turn: UnreportedTurn) {
    try {
      writeFileSync(this.fileOf(turn), JSON.stringify(turn));
    } catch (error) {
      this.service.log.warn('turn not saved for recovery', { error });
    }
  }

  private track(turn: UnreportedTurn, reporting: Promise<void>) {
    const reported = reporting
      .catch((error) => this.service.log.error('turn not reported', { error }))
      .finally(() => this.endingTurns.delete(turn));
    this.endingTurns.set(turn, reported);
  }

  private async report(turn: UnreportedTurn, changes: Changes, failedCommands: number) {
    if (changes.checkpoints !== 'same' || failedCommands)
      await this.link.say({ type: 'run.evidence', run: turn.run, ...changes, failedCommands });
    rmSync(this.fileOf(turn), { force: true });
  }

  private async endAndCount(turn: UnreportedTurn): Promise<Changes> {
    const { run, target, busyFolders } = turn;
    const end = () => this.checkpoints.end(target, run, busyFolders);
    const ending = end();
    if (!turn.hasCheckpoint) return NO_CHECKPOINT;
    // Try once more, in case the checkpoint process was killed.
    const ended = (await ending).type === 'done' || (await end()).type === 'done';
    if (!ended || !turn.hasCheckpoint) return NO_CHECKPOINT;
    const counts = await this.checkpoints.changesOf(target, [run]);
    if (counts.type === 'failed') {
      this.service.log.warn('changes not counted', { reason: counts.reason, detail: counts.detail });
      return { ...NO_CHANGES, checkpoints: 'uncounted' };
    }
    const { files, added, removed, gitChanged } = counts;
    return { files, added, removed, checkpoints: files || gitChanged ? 'differ' : 'same' };
  }
}
