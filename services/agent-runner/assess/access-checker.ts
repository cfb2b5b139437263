// Checks every path that one tool call reads or writes. It also remembers what the call has written so far, so that a
// later command is checked against the files that an earlier one would create. It changes nothing on disk.
//
// A "real path" is an absolute path with all symlinks resolved. A failed check throws a `HighRiskFinding`.
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import type { AgentFiles } from './agent-files.ts';
import { throwHighRisk } from './high-risk.ts';
import { IgnoredFiles } from './ignored.ts';
import {
  isBuildOutput,
  isCredential,
  isInstructions,
  isSettings,
  isTaskFile,
  relativeIfInside,
  resolveSymlinks,
} from './paths.ts';
import { isTracked } from './repository.ts';

/** Limits the work of one assessment. A step is roughly the cost of checking one word or one folder entry. */
const MAX_STEPS = 100_000;
const STEPS_PER_SYSTEM_CALL = 10;
const MAX_TEXT_BYTES = 2 ** 20;

type EntryKind = 'file' | 'folder' | 'link';

function entryKindOf(entry: { isSymbolicLink(): boolean; isDirectory(): boolean }): EntryKind {
  if (entry.isSymbolicLink()) return 'link';
  return entry.isDirectory() ? 'folder' : 'file';
}

export class AccessChecker {
  /** Whether the call changes a file or runs the repository's code. If it does neither, it is only a read. */
  hasEffects = false;
  /** Whether the call has a pipeline or a background job, so that the order of its commands is unknown. */
  hasConcurrentCommands = false;
  /** A file that the call writes and that defines build tasks, such as a Makefile or package.json. */
  writtenTaskFile?: string;
  /** Symlinks that the call creates or moves. Their targets are unknown, since any of its commands may fail. */
  readonly newLinks = new Set<string>();
  readonly root: string;
  readonly ignored = new IgnoredFiles(this);
  /** Caches the output of `git ls-files` for each repository root. */
  readonly trackedFiles = new Map<string, string>();
  /** The files, folders and links that the call writes, by parent folder and then by name. */
  private readonly written = new Map<string, Map<string, EntryKind>>();
  private readonly kindCache = new Map<string, EntryKind | undefined>();
  private readonly realPathCache = new Map<string, string>();
  /** Relative paths that are known not to be protected, so they need no second check. */
  private readonly unprotectedPaths = new Set<string>();
  private stepsUsed = 0;

  constructor(
    workspace: string,
    private readonly agentFiles: AgentFiles[],
    /** The time that is left for running git during this assessment. */
    public gitTimeLeftMs = 1000,
  ) {
    this.root = resolveSymlinks(process.cwd(), workspace) ?? throwHighRisk('outsideWorkspace', workspace);
  }

  /** Counts work against `MAX_STEPS`. `part` is what the card quotes if the limit is passed. */
  countSteps(steps: number, part: string) {
    this.stepsUsed += steps;
    if (this.stepsUsed > MAX_STEPS) throwHighRisk('tooLarge', part);
  }

  /** The kind of entry that is on disk at `path` now, or undefined if there is none. */
  kindOnDisk(path: string) {
    if (!this.kindCache.has(path)) {
      const parent = dirname(path);
      const canExist =
        (parent === path || this.kindOnDisk(parent) === 'folder') && Buffer.byteLength(basename(path)) < 256;
      if (canExist) this.countSteps(STEPS_PER_SYSTEM_CALL, path);
      const stats = canExist ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
      this.kindCache.set(path, stats ? entryKindOf(stats) : undefined);
    }
    return this.kindCache.get(path);
  }

  /** Reads a file, or returns no bytes if it is missing. Refuses a pipe or a device, whose read may never end. */
  readBytes(path: string, maxBytes: number) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > maxBytes)) throwHighRisk('tooLarge', this.relativePath(path));
    return stats ? readFileSync(path) : Buffer.alloc(0);
  }

  readText = (path: string) => new TextDecoder().decode(this.readBytes(path, MAX_TEXT_BYTES));

  /** The kind of entry that the call has written at `path`, or undefined if it has written none. */
  kindWritten = (path: string) => this.written.get(dirname(path))?.get(basename(path));

  /** Lists a folder, including the entries that the call has written so far. `folder` must be a real path. */
  listFolder(folder: string, part: string) {
    const [newLink] = this.newLinks;
    if (newLink) throwHighRisk('createdByCommand', this.relativePath(newLink));
    const entries = new Map(this.written.get(folder));
    if (this.kindOnDisk(folder) === 'folder')
      for (const entry of readdirSync(folder, { withFileTypes: true })) entries.set(entry.name, entryKindOf(entry));
    this.countSteps(STEPS_PER_SYSTEM_CALL * 4 + entries.size * 2, part);
    return entries;
  }

  /** `path` relative to the workspace root, or only its file name if it is outside the workspace. */
  relativePath = (path: string) =>
    path.startsWith(this.root + sep)
      ? path.slice(this.root.length + 1)
      : (relativeIfInside(this.root, path) ?? basename(path));

  /** Checks that `path` is inside the workspace, which is enough to see its name and size. Returns its real path. */
  checkInside(cwd: string, path: string): string {
    const key = `${cwd}\0${path}`;
    let real = this.realPathCache.get(key);
    if (real === undefined) {
      real = resolveSymlinks(cwd, path, this.linkTargetOf) ?? throwHighRisk('outsideWorkspace', path);
      if (real !== this.root && !real.startsWith(this.root + sep)) throwHighRisk('outsideWorkspace', path);
      // Many programs simplify `a/..` before they open a path. If `a` is a symlink, they reach a different file than
      // the operating system would, so both readings must agree.
      if (path.includes('..') && resolveSymlinks(cwd, resolve(cwd, path), this.linkTargetOf) !== real)
        throwHighRisk('outsideWorkspace', path);
      this.realPathCache.set(key, real);
    }
    return real;
  }

  /** Checks that the content of `path` may be shown. Returns its real path. */
  checkRead(cwd: string, path: string) {
    const real = this.checkNotProtected(cwd, path, false);
    this.checkNotIgnoredSecret(real);
    return real;
  }

  /** Checks that the file at a real path is not a git-ignored file that may hold secrets. */
  checkNotIgnoredSecret(real: string) {
    if (real !== this.root && this.ignored.mayHoldSecrets(real)) throwHighRisk('ignoredFile', this.relativePath(real));
  }

  /** Checks that neither `path` nor its symlink target is named like a protected file. Returns its real path. */
  private checkNotProtected(cwd: string, path: string, isChange: boolean) {
    const real = this.checkInside(cwd, path);
    const names = real === cwd + sep + path ? [real] : [real, resolve(cwd, path)];
    for (const name of names.map(this.relativePath)) {
      if (this.unprotectedPaths.has(name)) continue;
      if (isCredential(name)) throwHighRisk('credentialFile', name);
      if (isSettings(name) || this.agentFiles.some(({ settings }) => settings.test(name)))
        throwHighRisk('settingsFile', name);
      const holdsInstructions =
        isInstructions(name) || this.agentFiles.some(({ instructions }) => instructions.test(name));
      if (!holdsInstructions) this.unprotectedPaths.add(name);
      else if (isChange) throwHighRisk('settingsFile', name);
    }
    return real;
  }

  /** Checks that a program may change `path`, without assuming that it creates it. Returns its real path. */
  checkChange(cwd: string, path: string) {
    this.hasEffects = true;
    return this.checkNotProtected(cwd, path, true);
  }

  /** Checks that a program may both show and change `path`. Returns its real path. */
  checkEdit(cwd: string, path: string) {
    const real = this.checkChange(cwd, path);
    this.checkNotIgnoredSecret(real);
    return real;
  }

  /** Whether overwriting a real path loses nothing: it does not exist, or it is untracked build output. */
  isDisposable(real: string) {
    return !this.kindOnDisk(real) || (isBuildOutput(this.relativePath(real)) && !isTracked(this, real));
  }

  /** Checks that the call may write `path`, and records it and its parent folders as written. */
  checkWrite(cwd: string, path: string, kind: EntryKind = 'file') {
    const real = this.checkChange(cwd, path);
    // A later glob could expand to this name, and a program would take it for a flag.
    if (basename(real).startsWith('-')) throwHighRisk('unknownCommand', path);
    if (isTaskFile(this.relativePath(real))) this.writtenTaskFile = this.relativePath(real);
    for (let current = real; current !== this.root && !this.kindWritten(current); current = dirname(current)) {
      const siblings = this.written.get(dirname(current)) ?? new Map<string, EntryKind>();
      this.written.set(dirname(current), siblings.set(basename(current), current === real ? kind : 'folder'));
    }
    if (kind === 'link') {
      this.newLinks.add(real);
      this.realPathCache.clear();
    }
  }

  /** Like `checkWrite`, but the old content is lost, so the file must be new or untracked build output. */
  checkOverwrite(cwd: string, path: string) {
    const real = this.checkChange(cwd, path);
    if (this.kindOnDisk(real) === 'file' && !this.isDisposable(real))
      throwHighRisk('dataLoss', this.relativePath(real));
    this.checkWrite(cwd, path);
  }

  /** The target of a symlink, or undefined if `path` is not one. */
  private linkTargetOf = (path: string) => {
    this.countSteps(path.length / 256, path);
    if (this.newLinks.has(path)) throwHighRisk('createdByCommand', this.relativePath(path));
    return this.kindOnDisk(path) === 'link' ? readlinkSync(path) : undefined;
  };
}
