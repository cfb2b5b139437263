// The messages about what a turn changed in a workspace, and about taking it back.
import * as z from 'zod/v4';
import { Done, fact, order } from './define.ts';
import { Id, LongText, Text, tagged } from './values.ts';

export const changeRequests = [
  fact('run.evidence', {
    from: ['runner'],
    about: 'What a turn changed. It follows `run.ended`, so that git never delays an answer.',
    params: {
      run: Id,
      files: z.number(),
      added: z.number(),
      removed: z.number(),
      /**
       * How the checkpoints from the turn's start and end compare. `differ` also covers a change in git alone, such as
       * a commit, with no file changed. `uncounted` means that both exist, but comparing them failed.
       */
      checkpoints: z.enum(['same', 'differ', 'uncounted', 'missing']),
      failedCommands: z.number(),
    },
  }),
];

/** A changed file's path as it is shown: scrubbed, and with invisible characters made visible. */
export const ShownPath = z.string().min(1).max(8192);

/** The most files whose contents can be asked for at once. */
export const MAX_PATHS_PER_READ = 50;

export const ChangedFile = z.object({
  /** Unique in its change. `change.read` and `undo.plan` take it as it is. */
  path: ShownPath,
  oldPath: ShownPath.optional(),
  status: z.enum(['added', 'deleted', 'modified', 'renamed']),
  added: z.number(),
  removed: z.number(),
  /** What the file's content is expected to be. Reading it may still give `withheld`. */
  view: z.enum(['text', 'image', 'withheld']),
  /** Why the file is withheld, as plain text in the user's language. */
  why: z.string().optional(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

/** An image whose type was told from its content, and not from its name. */
const Image = z.object({ mime: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']), base64: z.string() });

export const FileContent = z.discriminatedUnion('type', [
  tagged('text', {
    path: ShownPath,
    /** Git's unified hunks, from the first `@@` on. Empty if no line changed, as in a plain rename. */
    patch: z.string(),
    /** The whole new text, whose lines are those of the patch. Absent if the file is deleted, new or very long. */
    after: z.string().optional(),
    /** What the hunks do not show, as plain text in the user's language: a new file mode, or that secrets are hidden. */
    notes: z.array(z.string()),
  }),
  tagged('image', { path: ShownPath, before: Image.optional(), after: Image.optional() }),
  tagged('withheld', { path: ShownPath, why: z.string() }),
]);
export type FileContent = z.infer<typeof FileContent>;

/** What `change.read` gives. Redaction keeps every line at its number. */
export const ChangeReading = z.object({
  /** Absent if `paths` were asked for. `files` has only the first few thousand of `total`, which the counts cover. */
  list: z.object({ files: z.array(ChangedFile), total: z.number(), added: z.number(), removed: z.number() }).optional(),
  /**
   * With a list, the first text files that are quick to read. Otherwise the files of `paths` in that order, as many as
   * fit in a few megabytes and always the first, so the rest must be asked for again.
   */
  contents: z.array(FileContent),
});
export type ChangeReading = z.infer<typeof ChangeReading>;

/** `json` is a `ChangeReading`, which the gateway passes on without parsing. If it has a blob, its `text` is empty. */
export const ChangeRead = tagged('change', { json: LongText });

const undoParams = {
  workspace: Id,
  /** The ids of the runs to take back, newest first, or the id of one earlier undo. */
  targets: z.array(Id).min(1),
  /** Takes back only this file of the one target, and nothing in git. The end of its path is enough if it is unique. */
  path: ShownPath.optional(),
  /** The ids of the undos of single files that stand. Their files are left as they are now. */
  fileUndos: z.array(Id).optional(),
};

/**
 * `text` describes in markdown what an undo would do. `digest` is a hash that identifies exactly that plan. `path` is
 * the whole path of the one file that was asked for.
 */
const UndoPlan = tagged('plan', { text: z.string(), digest: z.string(), path: ShownPath.optional() });

export const changeOrders = [
  order('diff', {
    to: 'runner',
    about:
      'Gives a summary of the changes, and the patch. `against` is a revision as the user typed it. `nothing` says why there is none.',
    params: { workspace: Id, against: z.string().optional() },
    results: [Text, tagged('nothing', { text: z.string() })],
  }),
  order('diff.turn', {
    to: 'runner',
    about: "Like `diff`, for the changes between a run's two checkpoints.",
    params: { workspace: Id, run: Id },
    results: [Text],
  }),
  order('change.read', {
    to: 'runner',
    about:
      "Reads a change for the review page: the turn of `run`, or else the fork `workspace` as it was at its card's `digest`. Without `paths` it gives the list of files and the first contents. A fork that has changed since is `outdated`.",
    params: {
      workspace: Id,
      run: Id.optional(),
      digest: z.string().optional(),
      paths: z.array(ShownPath).min(1).max(MAX_PATHS_PER_READ).optional(),
    },
    results: [ChangeRead, tagged('outdated', { text: z.string() })],
  }),
  order('evidence.flush', {
    to: 'runner',
    about: 'Is settled once `run.evidence` has been sent for every turn that has ended in the workspace.',
    params: { workspace: Id },
    results: [Done],
  }),
  order('undo.plan', {
    to: 'runner',
    about:
      'Says what taking back `targets` would do: runs, newest first, or one earlier undo. With `path`, only that file is taken back.',
    params: undoParams,
    results: [UndoPlan],
  }),
  order('undo', {
    to: 'runner',
    about:
      'Carries out the plan that has `digest`, only once for each `id`. If the plan has changed, it only gives the new `plan`.',
    params: { ...undoParams, id: Id, digest: z.string() },
    /** `paths` lists the first few restored files. They are named in the agent's next prompt. */
    results: [tagged('undone', { text: z.string(), paths: z.array(z.string()) }), UndoPlan],
  }),
];
