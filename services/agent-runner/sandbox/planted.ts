// Finds and renames planted files: hooks, settings and instructions that appeared or changed while sandboxed commands
// could run. The checkout is compared with a baseline taken beforehand, so that no command has to wait for a search.
import { chmodSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { readJsonFile, writeAtomically } from '../../../shared/base/files.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { type Fingerprints, hasInvalidUtf8, ObeyedFiles, type WritableArea } from './obeyed-files.ts';
import { isRealPath, isWithin } from './outside.ts';
import { exists } from './stand-ins.ts';
import { SET_ASIDE_SUFFIX, Survey } from './survey.ts';

const OWNER_RWX_BITS = 0o700;
/** After a crash, only changes made within this time of the baseline count as planted. Later ones are the user's. */
const CRASH_WINDOW_MS = 60 * 60_000;

export interface PlantedFile {
  /** The file's path, relative to the checkout's root. */
  name: string;
  isSetAside: boolean;
}

/** The baseline as saved to disk. If the runner is killed, the next runner uses it to find planted files. */
interface StoredBaseline {
  area: WritableArea;
  baseline: Fingerprints;
  storedAt: number;
}

/** Adds `.set-aside` to the name of a file or folder, so that tools no longer load it. Returns whether that worked. */
function setAside(path: string) {
  let newPath = path + SET_ASIDE_SUFFIX;
  for (let number = 2; exists(newPath); number++) newPath = `${path}.${number}${SET_ASIDE_SUFFIX}`;
  try {
    const folder = dirname(path);
    if (!isRealPath(folder)) return false;
    const { mode } = lstatSync(folder);
    if ((mode & OWNER_RWX_BITS) !== OWNER_RWX_BITS) chmodSync(folder, mode | OWNER_RWX_BITS);
    renameSync(path, newPath);
    return true;
  } catch {
    return false;
  }
}

const setAsideAll = ({ root }: WritableArea, paths: string[]): PlantedFile[] =>
  paths.flatMap((path) =>
    exists(path) || hasInvalidUtf8(path) ? { name: relative(root, path), isSetAside: setAside(path) } : [],
  );

const pathsChangedSince = (baseline: Fingerprints, currentFingerprints: Fingerprints) =>
  Object.keys(currentFingerprints).filter((path) => currentFingerprints[path] !== baseline[path]);

/** Sets aside the files that sandboxed commands planted before the previous runner was killed, and returns them. */
export async function setAsideAfterCrash({ home }: Service, baselineFile: string) {
  const storedBaseline = readJsonFile<StoredBaseline>(baselineFile);
  if (!storedBaseline) return [];
  const { area, baseline, storedAt } = storedBaseline;
  const currentFingerprints = await new ObeyedFiles(area, new Survey(area.root, home)).list();
  const isWithinCrashWindow = (path: string) => !exists(path) || lstatSync(path).ctimeMs < storedAt + CRASH_WINDOW_MS;
  const plantedFiles = setAsideAll(area, pathsChangedSince(baseline, currentFingerprints).filter(isWithinCrashWindow));
  rmSync(baselineFile);
  return plantedFiles;
}

export class PlantedFileGuard {
  /** The fingerprints to compare against. Cleared by `acceptAnyChanges()`, and taken again before the next command. */
  private baseline?: Fingerprints;
  /** Whether a sandboxed command may have run since the baseline was taken. If not, any change is the user's own. */
  private isArmed = false;
  /** The hook and settings files that the user has approved changes to, on a card, since the baseline was taken. */
  private allowedPaths: string[] = [];
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly files: ObeyedFiles,
    private readonly baselineFile: string,
    private readonly onFound: (plantedFiles: PlantedFile[]) => void,
  ) {}

  /** Takes the turn's baseline. The caller need not wait for it. */
  beginTurn = () => this.inOrder(() => this.compare());

  /** Makes sure that a baseline exists and is saved. A sandboxed command must wait for this before it starts. */
  beforeCommand = () =>
    this.inOrder(async () => {
      if (!this.baseline || this.allowedPaths.length) await this.compare();
      if (this.isArmed) return;
      this.isArmed = true;
      this.storeBaseline();
    });

  /** Sets aside the files that have been planted so far. */
  sweep = () =>
    this.inOrder(async () => {
      if (this.isArmed && this.baseline) await this.compare();
    });

  /** Lets the next tool call change these files, which the user approved on a card. They will not be set aside. */
  acceptChangesTo = (paths: string[]) =>
    this.inOrder(async () => {
      // Check for planted files first. Allowing one file in a folder such as `.vscode` accepts the whole folder.
      if (this.isArmed && this.baseline && !this.allowedPaths.length) await this.compare();
      this.allowedPaths.push(...paths);
    });

  /** Treats every change as approved until the next sandboxed command starts. */
  acceptAnyChanges = () =>
    this.inOrder(async () => {
      this.baseline = undefined;
      this.storeBaseline();
    });

  /** Sets aside the turn's planted files. Then stops watching for changes, unless a command is still running. */
  endTurn = (isCommandRunning: () => Promise<boolean>) =>
    this.inOrder(async () => {
      if (!this.isArmed) return;
      // Check for running commands before comparing. Otherwise one could plant a file and exit between the two steps.
      const hasRunningCommand = await isCommandRunning();
      if (this.baseline || hasRunningCommand) await this.compare();
      this.isArmed = hasRunningCommand;
      this.storeBaseline();
    });

  private inOrder(step: () => Promise<void>) {
    const result = this.queue.then(step);
    this.queue = result.catch(() => {});
    return result;
  }

  /** Sets aside the files planted since the baseline, and takes a new baseline from the remaining files. */
  private async compare() {
    const currentFingerprints = await this.files.list();
    const isAllowed = (path: string) => this.allowedPaths.some((allowedPath) => isWithin([path], allowedPath));
    const changedPaths = this.isArmed && this.baseline ? pathsChangedSince(this.baseline, currentFingerprints) : [];
    const plantedPaths = changedPaths.filter((path) => !isAllowed(path));
    this.onFound(setAsideAll(this.files.area, plantedPaths));
    for (const path of plantedPaths) delete currentFingerprints[path];
    this.baseline = currentFingerprints;
    this.allowedPaths = [];
    if (this.isArmed) this.storeBaseline();
  }

  private storeBaseline() {
    const { baseline, baselineFile } = this;
    if (!this.isArmed || !baseline) return rmSync(baselineFile, { force: true });
    const storedBaseline: StoredBaseline = { area: this.files.area, baseline, storedAt: Date.now() };
    writeAtomically(baselineFile, JSON.stringify(storedBaseline), { flush: false });
  }
}
