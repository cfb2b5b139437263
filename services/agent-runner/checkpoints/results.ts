// The result types of checkpoint jobs. Paths are Latin-1 strings, one byte to a character, so show them through
// `decodePath`. They are relative to the checkout, and a folder's path ends in a slash.
import type { Changes } from '../git/changes.ts';

/** The first items of a list that may be too long to pass between processes, and the length of the whole list. */
export interface Sample<Item> {
  first: Item[];
  total: number;
}

export interface Failure {
  type: 'failed';
  /**
   * - `too-large`: the checkout is over `LIMITS.files` or `LIMITS.bytes`, or a patch is over 64 MiB.
   * - `stopped`: the caller's signal ended the wait.
   * - `no-checkpoint`: a turn has none, because it could not be made or has expired.
   * - `busy`: a turn in this checkout has begun and not ended.
   * - `error`: anything else. `detail` has the system's own words, and is not scrubbed.
   */
  reason: 'too-large' | 'too-slow' | 'no-space' | 'no-git' | 'stopped' | 'no-checkpoint' | 'busy' | 'error';
  detail: string;
}

export interface DoneResult {
  type: 'done';
}

export interface Counts {
  type: 'counts';
  files: number;
  added: number;
  removed: number;
  /** Whether HEAD, a ref, the index, the stash, the config or a hook changed, or a repository was made or damaged. */
  gitChanged: boolean;
}

/** The file changes of one or more turns, in the form that `outbound/diff.ts` formats for the chat. */
export interface Diff {
  type: 'diff';
  changes: Changes;
}

/** The files that one or more turns changed, without their patch. */
export interface Files extends Pick<Changes, 'changes' | 'skipped'> {
  type: 'files';
}

/** Which part of the turns an undo takes back. By default it takes back all of them. */
export interface UndoScope {
  /** Only these files go back, and nothing in git. */
  paths?: string[];
  /** The ids of earlier undos of single files of these turns. Those files stay as they are now. */
  fileUndos?: string[];
}

export interface RecordedTurn {
  id: string;
  /** When the turn began, in milliseconds since 1970. */
  beganAt: number;
}

export interface FileStep {
  path: string;
  /** `revert` gives a file its earlier content or mode, `recreate` brings back a deleted one. */
  action: 'revert' | 'recreate' | 'delete';
}

export interface RefStep {
  /** `HEAD` or a full name such as `refs/heads/main`. In a nested repository, its git folder's path comes first. */
  name: string;
  action: FileStep['action'];
}

export interface Commit {
  id: string;
  subject: string;
}

export interface UndoPlan {
  type: 'plan';
  /** A hash of the plan, to pass to `undo`. If the plan has changed by then, `undo` does nothing. */
  digest: string;
  /** Whether an undo would change nothing. */
  isEmpty: boolean;
  files: Sample<FileStep>;
  refs: Sample<RefStep>;
  /** The local commits that are taken back. */
  commits: Sample<Commit>;
  restoresIndex: boolean;
  restoresStash: boolean;
  /** The git folders, such as `.git/`, that are brought back or deleted whole. */
  repositories: Sample<FileStep>;
  /** Whether another workspace's agent wrote in the same folder meanwhile, so that its edits may be among `files`. */
  wasFolderShared: boolean;
  /** What an undo leaves as it is. */
  kept: {
    /** Pushed commits are not taken back: the branch stays on the newest one. The files are still restored. */
    pushedCommits: Sample<Commit>;
    /** Ignored paths that were created or deleted, and files moved in from an ignored folder or from outside. */
    ignored: Sample<string>;
    /** Changed files that were too large or could not be read. */
    skipped: Sample<string>;
    /** Changed refs and files that may hold someone else's work, such as another checkout's commit. */
    shared: Sample<string>;
  };
}

/** An undo was refused because it would overwrite later changes. `paths` lists the files and refs affected. */
export interface Collision {
  type: 'collision';
  paths: Sample<string>;
}

/** The plan is no longer the one with the given digest, so nothing was changed. */
export interface OutdatedResult {
  type: 'outdated';
  plan: UndoPlan;
}

export interface UndoneResult {
  type: 'undone';
  plan: UndoPlan;
}

/** Hints from the runner that help to tell a turn's own changes from other work done at the same time. */
export interface TurnEndHints {
  /** Set if the runner died during the turn: a time by which the agent had stopped, in milliseconds since 1970. */
  stoppedBy?: number;
  /** The folders of the other checkouts in which an agent wrote during the turn. */
  busyFolders?: string[];
}

/** The jobs that a checkout's worker process can run. See the `Checkpoints` methods of the same names. */
export interface Jobs {
  warm(): Promise<DoneResult>;
  begin(id: string): Promise<DoneResult>;
  end(id: string, hints: TurnEndHints): Promise<DoneResult>;
  turns(): Promise<{ type: 'turns'; turns: RecordedTurn[] }>;
  changesOf(ids: string[]): Promise<Counts>;
  diffOf(ids: string[]): Promise<Diff>;
  filesOf(ids: string[]): Promise<Files>;
  planUndo(ids: string[], scope: UndoScope): Promise<UndoPlan | Collision>;
  undo(
    ids: string[],
    digest: string,
    undoId: string,
    scope: UndoScope,
  ): Promise<UndoneResult | OutdatedResult | Collision>;
  /** Frees disk space by deleting the stored file contents that nothing refers to any more. */
  tidy(): Promise<DoneResult>;
}

/** What a worker sends back for each job. */
export interface Reply {
  answer: unknown;
  /** Whether the checkout has so many files that a new worker would be slow to start. */
  isLarge?: boolean;
}

/** Thrown inside the worker to answer with a `Failure`. */
export class CheckpointError extends Error {
  constructor(
    readonly reason: Failure['reason'],
    detail = '',
  ) {
    super(detail);
  }
}

export const failure = (reason: Failure['reason'], detail = ''): Failure => ({ type: 'failed', reason, detail });
