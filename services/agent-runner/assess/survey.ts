// The workspace as one request would find and leave it. Every path that the request names is checked here.
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import type { AgentFiles } from './agent-files.ts';
import { doubt } from './doubt.ts';
import { IgnoredFiles } from './ignored.ts';
import { follow, isCredential, isInstructions, isOutput, isSettings, isTaskFile, within } from './paths.ts';
import { tracks } from './repository.ts';

/** A step is about one word or one folder entry. The limit keeps loops, globs and searches quick. */
const MOST_STEPS = 100_000;
const STEPS_FOR_A_SYSTEM_CALL = 10;
const MOST_TEXT_BYTES = 2 ** 20;

type Kind = 'file' | 'folder' | 'link';
const kindFrom = (entry: { isSymbolicLink(): boolean; isDirectory(): boolean }): Kind =>
  entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : 'file';

export class Survey {
  /** Whether the request changes a file or runs the repository's code. */
  acts = false;
  /** Whether parts of it run at the same time, so that their order is unknown. */
  concurrent = false;
  /** A file that the request writes and that says what a task runs. */
  taskFile?: string;
  /** Links that the request makes or moves. Where they lead depends on which of its parts succeed. */
  readonly newLinks = new Set<string>();
  readonly root: string;
  readonly ignored = new IgnoredFiles(this);
  /** What `git ls-files` printed, by the top of each repository that was asked. */
  readonly trackedFiles = new Map<string, string>();
  /** What the request writes, by folder and name. */
  private readonly made = new Map<string, Map<string, Kind>>();
  private readonly kinds = new Map<string, Kind | undefined>();
  private readonly followed = new Map<string, string>();
  private readonly cleared = new Set<string>();
  private steps = 0;

  constructor(
    workspace: string,
    private readonly agentFiles: AgentFiles[],
    /** How much longer git may take, in all. */
    public patienceMs = 1000,
  ) {
    this.root = follow(process.cwd(), workspace) ?? doubt('outside', workspace);
  }

  spend(steps: number, part: string) {
    this.steps += steps;
    if (this.steps > MOST_STEPS) doubt('large', part);
  }

  /** What is on the disk now. */
  kindOf(path: string) {
    if (!this.kinds.has(path)) {
      const parent = dirname(path);
      const possible = (parent === path || this.kindOf(parent) === 'folder') && Buffer.byteLength(basename(path)) < 256;
      if (possible) this.spend(STEPS_FOR_A_SYSTEM_CALL, path);
      const stats = possible && lstatSync(path, { throwIfNoEntry: false });
      this.kinds.set(path, stats ? kindFrom(stats) : undefined);
    }
    return this.kinds.get(path);
  }

  /** Empty if there is no such file. A pipe or a device would never end. */
  bytesOf(path: string, most: number) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > most)) doubt('large', this.name(path));
    return stats ? readFileSync(path) : Buffer.alloc(0);
  }

  textOf = (path: string) => new TextDecoder().decode(this.bytesOf(path, MOST_TEXT_BYTES));

  madeAs = (path: string) => this.made.get(dirname(path))?.get(basename(path));

  /** A real folder's entries, with those that the request has made so far. */
  entries(folder: string, part: string) {
    for (const link of this.newLinks) doubt('made', this.name(link));
    const entries = new Map(this.made.get(folder));
    if (this.kindOf(folder) === 'folder')
      for (const entry of readdirSync(folder, { withFileTypes: true })) entries.set(entry.name, kindFrom(entry));
    this.spend(STEPS_FOR_A_SYSTEM_CALL * 4 + entries.size * 2, part);
    return entries;
  }

  /** A path inside the workspace, as seen from its top. */
  name = (path: string) =>
    path.startsWith(this.root + sep) ? path.slice(this.root.length + 1) : (within(this.root, path) ?? basename(path));

  /** The real path of something whose name and size, but not its content, may be seen. */
  look(cwd: string, path: string): string {
    const key = `${cwd}\0${path}`;
    let real = this.followed.get(key);
    if (real === undefined) {
      real = follow(cwd, path, this.targetOf) ?? doubt('outside', path);
      if (real !== this.root && !real.startsWith(this.root + sep)) doubt('outside', path);
      // Many programs drop `a/..` before they open a path, and would then reach another file than the system does.
      if (path.includes('..') && follow(cwd, resolve(cwd, path), this.targetOf) !== real) doubt('outside', path);
      this.followed.set(key, real);
    }
    return real;
  }

  /** The real path of something whose content may be seen. */
  read(cwd: string, path: string) {
    const real = this.checkNames(cwd, path, false);
    this.reveal(real);
    return real;
  }

  /** The content of the file at a real path may be printed, or put where it can be read. */
  reveal(real: string) {
    if (real !== this.root && this.ignored.mayHoldSecrets(real)) doubt('ignored', this.name(real));
  }

  /** Both the name given and the real one count. Returns the real path. */
  private checkNames(cwd: string, path: string, changing: boolean) {
    const real = this.look(cwd, path);
    const names = real === cwd + sep + path ? [real] : [real, resolve(cwd, path)];
    for (const name of names.map(this.name)) {
      if (this.cleared.has(name)) continue;
      if (isCredential(name)) doubt('credential', name);
      if (isSettings(name) || this.agentFiles.some(({ settings }) => settings.test(name))) doubt('settings', name);
      const isObeyed = isInstructions(name) || this.agentFiles.some(({ instructions }) => instructions.test(name));
      if (!isObeyed) this.cleared.add(name);
      else if (changing) doubt('settings', name);
    }
    return real;
  }

  /** The real path of something that a program may or may not change. */
  change(cwd: string, path: string) {
    this.acts = true;
    return this.checkNames(cwd, path, true);
  }

  /** The real path of something that a program may both show and change. */
  edit(cwd: string, path: string) {
    const real = this.change(cwd, path);
    this.reveal(real);
    return real;
  }

  /** Whether what is at a real path can be dropped: nothing, or what a build or a test run left and git does not track. */
  isDisposable(real: string) {
    return !this.kindOf(real) || (isOutput(this.name(real)) && !tracks(this, real));
  }

  write(cwd: string, path: string, kind: Kind = 'file') {
    const real = this.change(cwd, path);
    // A glob would hand such a name to a program as a flag.
    if (basename(real).startsWith('-')) doubt('command', path);
    if (isTaskFile(this.name(real))) this.taskFile = this.name(real);
    for (let at = real; at !== this.root && !this.madeAs(at); at = dirname(at)) {
      const siblings = this.made.get(dirname(at)) ?? new Map<string, Kind>();
      this.made.set(dirname(at), siblings.set(basename(at), at === real ? kind : 'folder'));
    }
    if (kind === 'link') {
      this.newLinks.add(real);
      this.followed.clear();
    }
  }

  /** A write that drops what the file held, which is fair only for a new file or a build's output. */
  replace(cwd: string, path: string) {
    const real = this.change(cwd, path);
    if (this.kindOf(real) === 'file' && !this.isDisposable(real)) doubt('loses', this.name(real));
    this.write(cwd, path);
  }

  private targetOf = (path: string) => {
    this.spend(path.length / 256, path);
    if (this.newLinks.has(path)) doubt('made', this.name(path));
    return this.kindOf(path) === 'link' ? readlinkSync(path) : undefined;
  };
}
