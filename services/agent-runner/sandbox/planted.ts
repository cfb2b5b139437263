// Sets aside planted files: those that tools obey, and that appeared or changed while confined commands could run. It
// compares the checkout with a baseline from before those commands, so a command itself waits for no search.
import { chmodSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { type Fingerprints, isUnreachable, ObeyedFiles, type WritableArea } from './obeyed-files.ts';
import { isRealPath, isWithin } from './outside.ts';
import { exists } from './stand-ins.ts';
import { SET_ASIDE_SUFFIX, Survey } from './survey.ts';

const OWNER_MAY_WRITE = 0o700;
/** After a crash, a file that changed this much later than the baseline is taken for the user's. */
const CRASH_WINDOW_MS = 60 * 60_000;

export interface PlantedFile {
  /** Its path from the checkout's root. */
  name: string;
  isSetAside: boolean;
}

/** Is stored while commands may plant files, so that the next runner can find them if this one is killed. */
interface StoredBaseline {
  area: WritableArea;
  baseline: Fingerprints;
  storedAt: number;
}

/** Renames a file or folder so that no tool obeys it. Returns whether that worked. */
function setAside(path: string) {
  let newPath = path + SET_ASIDE_SUFFIX;
  for (let number = 2; exists(newPath); number++) newPath = `${path}.${number}${SET_ASIDE_SUFFIX}`;
  try {
    const folder = dirname(path);
    if (!isRealPath(folder)) return false;
    const { mode } = lstatSync(folder);
    if ((mode & OWNER_MAY_WRITE) !== OWNER_MAY_WRITE) chmodSync(folder, mode | OWNER_MAY_WRITE);
    renameSync(path, newPath);
    return true;
  } catch {
    return false;
  }
}

const setAsideAll = ({ root }: WritableArea, paths: string[]): PlantedFile[] =>
  paths.flatMap((path) =>
    exists(path) || isUnreachable(path) ? { name: relative(root, path), isSetAside: setAside(path) } : [],
  );

const changedSince = (baseline: Fingerprints, current: Fingerprints) =>
  Object.keys(current).filter((path) => current[path] !== baseline[path]);

/** Sets aside what was planted under a runner that was killed. */
export async function setAsideAfterCrash({ home }: Service, baselineFile: string) {
  const stored = readRecord<StoredBaseline>(baselineFile);
  if (!stored) return [];
  const { area, baseline, storedAt } = stored;
  const current = await new ObeyedFiles(area, new Survey(area.root, home)).list();
  const isOfThatTurn = (path: string) => !exists(path) || lstatSync(path).ctimeMs < storedAt + CRASH_WINDOW_MS;
  const planted = setAsideAll(area, changedSince(baseline, current).filter(isOfThatTurn));
  rmSync(baselineFile);
  return planted;
}

export class PlantedFileGuard {
  /** Unset after a call that may change any file, until the next command needs it. */
  private baseline?: Fingerprints;
  /** Whether a confined command may have run since the baseline. If not, every change is the user's. */
  private isArmed = false;
  /** The obeyed files that cards have allowed a change to since the baseline. */
  private allowedPaths: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: ObeyedFiles,
    private readonly baselineFile: string,
    private readonly onFound: (planted: PlantedFile[]) => void,
  ) {}

  /** Takes the turn's baseline. The caller need not wait for it. */
  beginTurn = () => this.inOrder(() => this.compare());

  /** Resolves once a confined command may start. */
  beforeCommand = () =>
    this.inOrder(async () => {
      if (!this.baseline || this.allowedPaths.length) await this.compare();
      if (this.isArmed) return;
      this.isArmed = true;
      this.storeBaseline();
    });

  /** Sets aside what has been planted so far. */
  sweep = () =>
    this.inOrder(async () => {
      if (this.isArmed && this.baseline) await this.compare();
    });

  /** Keeps what the next call does to these files, which its card named. */
  acceptChangesTo = (paths: string[]) =>
    this.inOrder(async () => {
      // A folder such as `.vscode` is accepted as a whole, so it must hold nothing planted.
      if (this.isArmed && this.baseline && !this.allowedPaths.length) await this.compare();
      this.allowedPaths.push(...paths);
    });

  /** Keeps whatever changes until the next confined command starts. */
  acceptAnyChanges = () =>
    this.inOrder(async () => {
      this.baseline = undefined;
      this.storeBaseline();
    });

  /** Sweeps, and leaves later changes alone, unless a command still runs. */
  endTurn = (isCommandRunning: () => Promise<boolean>) =>
    this.inOrder(async () => {
      if (!this.isArmed) return;
      // Ask first. A command that ends after the comparison could have planted a file unseen.
      const staysArmed = await isCommandRunning();
      if (this.baseline || staysArmed) await this.compare();
      this.isArmed = staysArmed;
      this.storeBaseline();
    });

  private inOrder(step: () => Promise<void>) {
    const result = this.queue.then(step);
    this.queue = result.catch(() => {});
    return result;
  }

  /** Sets aside what was planted since the baseline, and makes the rest the new baseline. */
  private async compare() {
    const current = await this.files.list();
    const isAllowed = (path: string) => this.allowedPaths.some((allowedPath) => isWithin([path], allowedPath));
    const changedPaths = this.isArmed && this.baseline ? changedSince(this.baseline, current) : [];
    const plantedPaths = changedPaths.filter((path) => !isAllowed(path));
    this.onFound(setAsideAll(this.files.area, plantedPaths));
    for (const path of plantedPaths) delete current[path];
    this.baseline = current;
    this.allowedPaths = [];
    if (this.isArmed) this.storeBaseline();
  }

  private storeBaseline() {
    const { baseline, baselineFile } = this;
    if (!this.isArmed || !baseline) return rmSync(baselineFile, { force: true });
    const stored: StoredBaseline = { area: this.files.area, baseline, storedAt: Date.now() };
    writeAtomically(baselineFile, JSON.stringify(stored), { flush: false });
  }
}
