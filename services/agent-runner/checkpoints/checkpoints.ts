// The entry point for checkpoints, which record what a checkout held at the start and the end of each turn, so that the
// turn can be undone. Calls for one checkout run in the order in which they were made, so an `end` never overlaps the
// next `begin`. A call that fails resolves to a `Failure`, and never rejects.

import { statSync } from 'node:fs';
import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJsonFile } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { sha256 } from '../../../shared/base/ids.ts';
import { gitOfStore } from '../git/store.ts';
import { type OpenTurn, openTurnFile, storeFolder, type Target } from './layout.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { UndoScope } from './results.ts';
import { WorkerProcess } from './worker-process.ts';

const SWEEP_EVERY_MS = 6 * 3600_000;
const POSTPONE_MS = 20;
const MAX_POSTPONE_MS = 150;
const HEARTBEAT_MS = 1000;
/** How long after a killed runner's last heartbeat its agent may still have written. */
const LAST_WRITE_MARGIN_MS = 5000;

export class Checkpoints {
  /** Each checkout's worker, keyed by the folder that holds its checkpoints. */
  private readonly workers = new Map<string, WorkerProcess>();
  /** The heartbeat timer of each turn that this runner began and has not ended, by the turn's id. */
  private readonly heartbeats = new Map<string, NodeJS.Timeout>();
  private sweepTimer?: NodeJS.Timeout;
  private postponedUntil = 0;

  constructor(
    private readonly home: Pick<Home, 'root' | 'checkpoints'>,
    private readonly limits: Limits = LIMITS,
  ) {}

  /** Copies a checkout's files ahead of time, so that its first `begin` is as quick as later ones. */
  warm = (target: Target) => this.workerOf(target).run('warm', []);

  /**
   * Briefly delays the checkout's next job, so that its scan does not slow a message that is being sent. If other turns
   * start or end meanwhile, it waits for their messages too, up to a limit.
   */
  postponeNextJob(target: Target) {
    this.postponedUntil = performance.now() + POSTPONE_MS;
    const deadline = performance.now() + MAX_POSTPONE_MS;
    const msLeft = () => Math.min(this.postponedUntil, deadline) - performance.now();
    void this.workerOf(target).enqueue(async () => {
      while (msLeft() > 0) await sleep(msLeft());
    });
  }

  /** Takes the checkpoint at a turn's start. First ends any earlier turn that is still open. */
  begin(target: Target, id: string, signal?: AbortSignal) {
    const [worker, file] = [this.workerOf(target), openTurnFile(this.folderOf(target))];
    function sendHeartbeat() {
      worker.keepAlive();
      utimes(file, new Date(), new Date()).catch(() => {});
    }
    this.stopHeartbeat(id);
    this.heartbeats.set(id, setInterval(sendHeartbeat, HEARTBEAT_MS).unref());
    return worker.run('begin', [id], signal);
  }

  /**
   * Takes the checkpoint at a turn's end. A second call changes nothing. `busyFolders` are the folders of the other
   * checkouts in which an agent wrote during the turn.
   */
  end(target: Target, id: string, busyFolders?: string[]) {
    const stoppedBy = this.stopHeartbeat(id) ? undefined : this.lastPossibleWriteIn(target);
    return this.workerOf(target).run('end', [id, { stoppedBy, busyFolders }]);
  }

  /** Ends a turn that only read. That takes no scan, and the turn is not kept. */
  discard(target: Target, id: string) {
    this.stopHeartbeat(id);
    const file = openTurnFile(this.folderOf(target));
    return this.workerOf(target).enqueue(async () => {
      // A failure to delete the file is harmless: the next `begin` then ends the turn.
      if (readJsonFile<OpenTurn>(file)?.id === id) await rm(file).catch(() => {});
    });
  }

  /** The ended turns and the undos that are still kept, oldest first. */
  turns = (target: Target) => this.workerOf(target).run('turns', []);

  /** Counts what these ended turns changed, taken together. Here and below, the order of `ids` does not matter. */
  changesOf = (target: Target, ids: string[]) => this.workerOf(target).run('changesOf', [ids]);

  /** The files that these turns changed, and their patch. */
  diffOf = (target: Target, ids: string[]) => this.workerOf(target).run('diffOf', [ids]);

  /** Like `diffOf`, without the patch. */
  filesOf = (target: Target, ids: string[]) => this.workerOf(target).run('filesOf', [ids]);

  /** Runs git on the objects that `diffOf` names. Reading them needs no worker, so it delays no checkpoint. */
  storeOf = (target: Target) => gitOfStore(storeFolder(this.folderOf(target)));

  /** Says what `undo` would do now, and changes nothing in the checkout. */
  planUndo = (target: Target, ids: string[], scope: UndoScope = {}) =>
    this.workerOf(target).run('planUndo', [ids, scope]);

  /**
   * Takes these turns back, if the plan still has this digest. The undo is recorded as a turn with the id `undoId`, so
   * it can be undone too. A second call with that id only gives the same answer.
   */
  undo = (target: Target, ids: string[], digest: string, undoId: string, scope: UndoScope = {}) =>
    this.workerOf(target).run('undo', [ids, digest, undoId, scope]);

  /** Deletes all of a checkout's checkpoints, as when a fork has ended. */
  remove = (target: Target) => this.removeFolder(this.folderOf(target));

  /**
   * Call this once, when the runner starts. Ends each turn and finishes each undo that a kill cut short. From then on,
   * it also deletes the checkpoints of checkouts that are no longer used.
   */
  async recover() {
    const startedAt = Date.now();
    this.sweepTimer ??= setInterval(() => this.removeExpired(), SWEEP_EVERY_MS).unref();
    for (const folder of await this.listFolders()) {
      const openTurn = readJsonFile<OpenTurn>(openTurnFile(folder));
      if (openTurn && openTurn.beganAt <= startedAt) await this.end(openTurn.target, openTurn.id);
    }
    await this.removeExpired();
  }

  /** Ends the worker processes. The next `recover` completes any turn or undo that they leave open. */
  async close() {
    for (const timer of [this.sweepTimer, ...this.heartbeats.values()]) clearInterval(timer);
    await Promise.all([...this.workers.values()].map((worker) => worker.close()));
  }

  /** Returns whether the turn had a heartbeat. */
  private stopHeartbeat(id: string) {
    clearInterval(this.heartbeats.get(id));
    return this.heartbeats.delete(id);
  }

  private lastPossibleWriteIn(target: Target) {
    try {
      return statSync(openTurnFile(this.folderOf(target))).mtimeMs + LAST_WRITE_MARGIN_MS;
    } catch {
      return undefined;
    }
  }

  private folderOf({ path, slug, fork }: Target) {
    const key = JSON.stringify([fork?.key ?? slug, path]);
    return join(this.home.checkpoints, sha256(key).slice(0, 24));
  }

  private workerOf({ path, slug, fork }: Target) {
    const target = { path, slug, fork };
    const folder = this.folderOf(target);
    const worker =
      this.workers.get(folder) ??
      new WorkerProcess({ folder, home: this.home.root, runnerPid: process.pid, target, limits: this.limits });
    this.workers.set(folder, worker);
    return worker;
  }

  private async listFolders() {
    const names = await readdir(this.home.checkpoints).catch(() => []);
    return names.map((name) => join(this.home.checkpoints, name));
  }

  private async removeExpired() {
    for (const folder of await this.listFolders()) {
      const stats = await stat(folder).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > this.limits.ageMs) await this.removeFolder(folder);
    }
  }

  private removeFolder(folder: string) {
    const worker = this.workers.get(folder);
    async function remove() {
      await worker?.kill();
      // If the folder cannot be deleted now, `removeExpired` tries again later.
      await rm(folder, { recursive: true, force: true }).catch(() => {});
    }
    return worker ? worker.enqueue(remove) : remove();
  }
}
