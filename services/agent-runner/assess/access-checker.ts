// Checks every path that one tool call reads or writes. It also remembers what the call has written so far, so that a
// later command is checked against the files that an earlier one would create. It changes nothing on disk.
//
// A "real path" is an absolute path with all symlinks resolved. A dangerous path throws a `Danger`.
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { findHome } from '../../../shared/base/home.ts';
import type { AgentFiles } from './agent-files.ts';
import { Findings, throwDanger } from './findings.ts';
import { IgnoredFiles } from './ignored.ts';
import { OutsidePathRules } from './outside.ts';
import {
  isBuildOutput,
  isCredential,
  isInstructionsPath,
  isSettingsPath,
  isTaskFile,
  relativeIfInside,
  resolveSymlinks,
} from './paths.ts';
import { enclosingRepository, isTracked } from './repository.ts';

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
  readonly findings = new Findings();
  /** How many times the call has named a path that it may change or run. */
  changeCount = 0;
  /** Whether the call has a pipeline or a background job, so that the order of its commands is unknown. */
  hasConcurrentCommands = false;
  /** A file that the call writes and that defines build tasks, such as a Makefile or package.json. */
  writtenTaskFile?: string;
  /** Symlinks that the call creates or moves. Where they will point is unknown, since any command may fail. */
  readonly newLinks = new Set<string>();
  readonly root: string;
  readonly ignored = new IgnoredFiles(this);
  /** Caches the output of `git ls-files` for each repository root. */
  readonly trackedFiles = new Map<string, string>();
  /** The files, folders and links that the call writes, by parent folder and then by name. */
  private readonly writtenEntries = new Map<string, Map<string, EntryKind>>();
  private readonly kindCache = new Map<string, EntryKind | undefined>();
  private readonly realPathCache = new Map<string, string>();
  /** Relative paths that are known not to be protected, so they need no second check. */
  private readonly unprotectedPaths = new Set<string>();
  private stepsUsed = 0;
  private cachedOutsideRules?: OutsidePathRules;

  constructor(
    workspace: string,
    private readonly agentFiles: AgentFiles[],
    /** The time that is left for running git during this assessment. */
    public gitTimeLeftMs = 1000,
    private readonly carakaHome?: string,
  ) {
    this.root = resolveSymlinks(process.cwd(), workspace) ?? throwDanger('uncheckable', workspace);
  }

  /** The rules for paths outside the workspace. They are built on first use, since most calls never need them. */
  get outside() {
    this.cachedOutsideRules ??= new OutsidePathRules(this.carakaHome ?? findHome().root);
    return this.cachedOutsideRules;
  }

  /**
   * Counts work against the assessment's budget. Past `MAX_STEPS` the call is dangerous, and the card quotes `part`.
   */
  countSteps(steps: number, part: string) {
    this.stepsUsed += steps;
    if (this.stepsUsed > MAX_STEPS) throwDanger('tooLarge', part);
  }

  /** The kind of entry that is on disk at `path` now, or undefined if there is none. */
  kindOnDisk(path: string) {
    if (!this.kindCache.has(path)) {
      const parent = dirname(path);
      const isLookupPossible =
        (parent === path || this.kindOnDisk(parent) === 'folder') && Buffer.byteLength(basename(path)) < 256;
      if (isLookupPossible) this.countSteps(STEPS_PER_SYSTEM_CALL, path);
      const stats = isLookupPossible ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
      this.kindCache.set(path, stats ? entryKindOf(stats) : undefined);
    }
    return this.kindCache.get(path);
  }

  /** Reads a file, or returns no bytes if it is missing. Refuses a pipe or a device, whose read may never end. */
  readBytes(path: string, maxBytes: number) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > maxBytes)) throwDanger('tooLarge', this.relativePath(path));
    return stats ? readFileSync(path) : Buffer.alloc(0);
  }

  readText = (path: string) => new TextDecoder().decode(this.readBytes(path, MAX_TEXT_BYTES));

  /**
   * The kind of entry (file, folder or link) that the commands checked so far would write at `path`. Undefined if they
   * write nothing there.
   */
  kindWritten = (path: string) => this.writtenEntries.get(dirname(path))?.get(basename(path));

  /** Lists a folder, including the entries that the call has written so far. `folder` must be a real path. */
  listFolder(folder: string, part: string) {
    const [newLink] = this.newLinks;
    if (newLink) throwDanger('createdByCommand', this.relativePath(newLink));
    const entries = new Map(this.writtenEntries.get(folder));
    if (this.kindOnDisk(folder) === 'folder')
      for (const entry of readdirSync(folder, { withFileTypes: true })) entries.set(entry.name, entryKindOf(entry));
    this.countSteps(STEPS_PER_SYSTEM_CALL * 4 + entries.size * 2, part);
    return entries;
  }

  isInside = (path: string) => path === this.root || path.startsWith(this.root + sep);

  /** Makes an absolute path relative to the workspace root. A path outside the workspace is returned unchanged. */
  relativePath = (path: string) =>
    path.startsWith(this.root + sep) ? path.slice(this.root.length + 1) : (relativeIfInside(this.root, path) ?? path);

  realPathOf(cwd: string, path: string): string {
    const cacheKey = `${cwd}\0${path}`;
    let realPath = this.realPathCache.get(cacheKey);
    if (realPath === undefined) {
      realPath = resolveSymlinks(cwd, path, this.linkTargetOf);
      if (realPath === undefined) {
        this.findings.noteUnknown('unknownValue', path);
        return resolve(cwd, path);
      }
      // Many programs simplify `a/..` before they open a path. If `a` is a symlink, they reach a different file than
      // the operating system would, so both readings must agree.
      if (path.includes('..') && resolveSymlinks(cwd, resolve(cwd, path), this.linkTargetOf) !== realPath)
        throwDanger('ambiguousPath', path);
      this.realPathCache.set(cacheKey, realPath);
    }
    return realPath;
  }

  /** Checks that `path` is inside the workspace, and returns its real path. */
  checkInside(cwd: string, path: string) {
    const realPath = this.realPathOf(cwd, path);
    return this.isInside(realPath) ? realPath : throwDanger('outsideWorkspace', path);
  }

  /** Checks a path that is listed but not opened, as by `ls`. Returns its real path. */
  checkListed(cwd: string, path: string) {
    const realPath = this.realPathOf(cwd, path);
    if (!this.isInside(realPath)) this.checkOutsideRead(realPath);
    return realPath;
  }

  /**
   * Requires a grant to read a path outside the workspace. The grant names the enclosing repository if possible, so
   * that it covers the whole project, and otherwise the path's folder.
   */
  private checkOutsideRead(realPath: string) {
    if (this.outside.isPrivate(realPath)) throwDanger('credentialFile', realPath);
    const folder = this.kindOnDisk(realPath) === 'folder' ? realPath : dirname(realPath);
    const grantableFolder = [enclosingRepository(this, folder)?.root ?? folder, folder].find(
      (each) => this.kindOnDisk(each) === 'folder' && this.outside.isGrantable(each),
    );
    if (grantableFolder) this.findings.requireGrant('folder', grantableFolder, true);
    else this.findings.noteUnknown('readsOutside', realPath);
  }

  /** Checks a word that an unknown command may take for a path, and then read or change. */
  checkPossiblePath(cwd: string, path: string) {
    const realPath = this.realPathOf(cwd, path);
    // A word such as `/api/users` is probably not a path if neither it nor its folder exists.
    const folder = dirname(realPath);
    const mayBePath = this.kindOnDisk(realPath) || (folder !== sep && this.kindOnDisk(folder));
    if (!this.isInside(realPath)) this.checkRead(cwd, path);
    if (this.isInside(realPath) || mayBePath) this.checkEdit(cwd, path);
  }

  /** Checks that the agent may read the content of `path`. Returns its real path. */
  checkRead(cwd: string, path: string) {
    const realPath = this.checkNotProtected(cwd, path, false);
    this.checkNotIgnoredSecret(realPath);
    return realPath;
  }

  /** Checks that the file at a real path is not a git-ignored file that may hold secrets. */
  checkNotIgnoredSecret(realPath: string) {
    if (realPath !== this.root && this.ignored.mayHoldSecrets(realPath))
      throwDanger('ignoredFile', this.relativePath(realPath));
  }

  /** Checks that neither `path` nor its symlink target is named like a protected file. Returns its real path. */
  private checkNotProtected(cwd: string, path: string, isChange: boolean) {
    const realPath = isChange ? this.checkInside(cwd, path) : this.checkListed(cwd, path);
    const pathSpellings = [this.relativePath(realPath)];
    if (realPath !== cwd + sep + path)
      pathSpellings.push(relativeIfInside(this.root, resolve(cwd, path)) ?? basename(path));
    for (const name of pathSpellings) {
      if (this.unprotectedPaths.has(name)) continue;
      if (isCredential(name)) throwDanger('credentialFile', name);
      if (isSettingsPath(name) || this.agentFiles.some(({ settings }) => settings.test(name)))
        throwDanger('settingsFile', name);
      const holdsInstructions =
        isInstructionsPath(name) || this.agentFiles.some(({ instructions }) => instructions.test(name));
      if (!holdsInstructions) this.unprotectedPaths.add(name);
      else if (isChange) throwDanger('settingsFile', name);
    }
    return realPath;
  }

  /** Checks that a program may change `path`, and returns its real path. Unlike `checkWrite`, it records no write. */
  checkChange(cwd: string, path: string) {
    this.changeCount++;
    return this.checkNotProtected(cwd, path, true);
  }

  /** Checks that a program may both read and change `path`. Returns its real path. */
  checkEdit(cwd: string, path: string) {
    const realPath = this.checkChange(cwd, path);
    this.checkNotIgnoredSecret(realPath);
    return realPath;
  }

  /** Whether overwriting a real path loses nothing: it does not exist, or it is untracked build output. */
  isDisposable(realPath: string) {
    return !this.kindOnDisk(realPath) || (isBuildOutput(this.relativePath(realPath)) && !isTracked(this, realPath));
  }

  /** Checks that the call may write `path`, and records it and its parent folders as written. */
  checkWrite(cwd: string, path: string, kind: EntryKind = 'file') {
    const realPath = this.checkChange(cwd, path);
    // A file named like `-rf` is unsafe: a later `*` could expand to it, and a program would take it for a flag.
    if (basename(realPath).startsWith('-')) this.findings.noteUnknown('unknownValue', path);
    if (isTaskFile(this.relativePath(realPath))) this.writtenTaskFile = this.relativePath(realPath);
    for (let ancestor = realPath; ancestor !== this.root && !this.kindWritten(ancestor); ancestor = dirname(ancestor)) {
      const siblings = this.writtenEntries.get(dirname(ancestor)) ?? new Map<string, EntryKind>();
      this.writtenEntries.set(
        dirname(ancestor),
        siblings.set(basename(ancestor), ancestor === realPath ? kind : 'folder'),
      );
    }
    if (kind === 'link') {
      this.newLinks.add(realPath);
      this.realPathCache.clear();
    }
  }

  /** Like `checkWrite`, but the old content is lost, so the file must be new or untracked build output. */
  checkOverwrite(cwd: string, path: string) {
    const realPath = this.checkChange(cwd, path);
    if (this.kindOnDisk(realPath) === 'file' && !this.isDisposable(realPath))
      throwDanger('dataLoss', this.relativePath(realPath));
    this.checkWrite(cwd, path);
  }

  /** The target of a symlink, or undefined if `path` is not one. */
  private linkTargetOf = (path: string) => {
    this.countSteps(path.length / 256, path);
    if (this.newLinks.has(path)) throwDanger('createdByCommand', this.relativePath(path));
    if (this.kindOnDisk(path) !== 'link') return undefined;
    // A link such as `/proc/self/cwd` leads somewhere else for the command than it does for Caraka.
    if (path.startsWith('/proc/')) this.findings.noteUnknown('unknownValue', path);
    return readlinkSync(path);
  };
}
