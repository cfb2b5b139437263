// The messages between the gateway and the service of the review page. The gateway trusts that service with nothing:
// every request but `review.signIn` carries a sign-in's token, and gets only what that person may see at that moment.
import * as z from 'zod/v4';
import { ChangeRead, MAX_PATHS_PER_READ, ShownPath } from './changes.ts';
import { Failed, fact, query, signal } from './define.ts';
import { BlobId, Id } from './values.ts';

export const MAX_COMMENTS = 100;
export const MAX_COMMENT_CHARS = 4000;
export const MAX_QUOTE_CHARS = 500;

/** The `code` of a refusal after which the person must sign in again. */
export const SIGNED_OUT = 'signed-out';
/** The `code` of a refusal for a change or card that does not exist, or that the person may not see. */
export const NOT_FOUND = 'not-found';

const token = z.string().max(256);
/** Names what the page shows: `turn:RUN` or `card:CHOICE`. Only the gateway reads it. */
const change = z.string().max(256);
const CommentText = z.string().max(MAX_COMMENT_CHARS);

/** Where something happens. `title` is plain text, and may be empty. `machine` is set only for a joined machine. */
const whereabouts = { title: z.string(), workspace: z.string(), machine: z.string().optional() };

const Counts = z.object({ files: z.number(), added: z.number(), removed: z.number() });

// Every process loads this file, so the large schemas are built only when they are first used.

/** An open card, as its person may answer it. */
const ReviewCard = z.lazy(() =>
  z.object({
    id: Id,
    /** The card's markdown, as the chat shows it. A diff or a command is in a fenced block. */
    text: z.string(),
    /** If that block is only the beginning of the diff or command, the blob with all of it. */
    whole: BlobId.optional(),
    digest: z.string(),
    /** Empty if the person may only watch. It lacks the option that they have voted for already. */
    options: z.array(z.object({ value: z.string(), label: z.string(), style: z.enum(['good', 'danger']).optional() })),
    /** If set, a vote with this `value` takes a `note`: a rejection's reason, or with `typed` the answer to a question. */
    noteWith: z.string().optional(),
    /** Markdown that says who has voted and who is awaited, if one tap by the card's owner is not enough. */
    awaited: z.string().optional(),
    expiresAt: z.number(),
  }),
);
export type ReviewCard = z.infer<typeof ReviewCard>;

const Overview = z.lazy(() =>
  z.object({
    /** The cards that the person can answer, the most urgent first. `summary` is one line of markdown. */
    waiting: z.array(z.object({ change, ...whereabouts, summary: z.string(), at: z.number(), expiresAt: z.number() })),
    /** The unfinished tasks. `activity` is what the agent is doing, as plain text. */
    running: z.array(
      z.object({
        id: Id,
        ...whereabouts,
        state: z.enum(['running', 'awaiting', 'queued', 'paused']),
        activity: z.string().optional(),
        at: z.number(),
      }),
    ),
    /** The latest turns that changed something, newest first. */
    turns: z.array(
      z.object({ change, ...whereabouts, at: z.number(), counts: Counts.optional(), isUndone: z.boolean() }),
    ),
  }),
);
export type Overview = z.infer<typeof Overview>;

/** `text` is markdown. */
const Progress = z.object({ state: z.enum(['working', 'done', 'failed']), text: z.string().optional() });
export type Progress = z.infer<typeof Progress>;

const Change = z.lazy(() =>
  z.object({
    /** A `turn` and a `fork` have files to read with `review.read`. A `card` has only its text. */
    kind: z.enum(['turn', 'fork', 'card']),
    ...whereabouts,
    at: z.number(),
    counts: Counts.optional(),
    /** Whether the whole turn is undone, and otherwise which of its files are. */
    isUndone: z.boolean(),
    undonePaths: z.array(z.string()),
    /** Set once the change's own card is closed. `text` is what it showed, and `outcome` is markdown on how it ended. */
    closed: z.object({ text: z.string(), outcome: z.string() }).optional(),
    /** The change to open instead, if a newer card has taken this one's place. */
    replacedBy: change.optional(),
    /** The change's own card while it is open. For a turn, the plans of its undos that wait for a decision. */
    cards: z.array(ReviewCard),
    /** How the latest undo, redo or merge is going. */
    progress: Progress.optional(),
    /** What comments become: a `task` for the agent, or the `note` with which a request is rejected. Absent if not taken. */
    comments: z.enum(['task', 'note']).optional(),
    /** Whether the person may ask for an undo or a redo. One can still be refused, as while a task runs. */
    mayUndo: z.boolean(),
  }),
);
export type Change = z.infer<typeof Change>;

/** A remark on one line. `side` says whether `line` counts in the file before or after the change. */
export const Comment = z.object({
  path: ShownPath,
  side: z.enum(['old', 'new']),
  line: z.int().min(1),
  quote: z.string().max(MAX_QUOTE_CHARS),
  text: CommentText.min(1),
});
export type Comment = z.infer<typeof Comment>;

const from: ['review'] = ['review'];

export const reviewRequests = [
  query('review.signIn', {
    from,
    about:
      "Spends a Mini App's `initData` or a link's `code` on a sign-in. `attempt` is a random secret: only a repeat with the same one gets the token again.",
    params: {
      initData: z.string().max(8192).optional(),
      code: z.string().max(256).optional(),
      attempt: z.string().min(12).max(256),
    },
    /** `key` is the same for a person on every channel, and reveals nothing about them. */
    result: { token, expiresAt: z.number(), person: z.object({ key: z.string(), name: z.string() }) },
  }),
  query('review.overview', {
    from,
    about: 'What waits for the person, what runs, and the latest turns.',
    params: { token },
    result: Overview,
  }),
  query('review.change', {
    from,
    about:
      "The state of a turn or a card, and what the person may do with it. With `brief`, each card's `text` is empty.",
    params: { token, change, brief: z.boolean().optional() },
    result: Change,
  }),
  query('review.read', {
    from,
    about:
      "Has the runner read a turn's or a fork's list of files, or the contents of `paths`. Unless it is refused, `review.files` follows with the same `ask`.",
    params: { token, change, ask: Id, paths: z.array(ShownPath).min(1).max(MAX_PATHS_PER_READ).optional() },
  }),
  fact('review.vote', {
    from,
    about: "A vote on a card, as by a tap on the sign-in's channel. It is refused unless `digest` is the card's.",
    params: { token, card: Id, value: z.string().max(4096), digest: z.string().max(256), note: CommentText.optional() },
  }),
  fact('review.undo', {
    from,
    about:
      'Asks for the plan to undo a turn or its file `path`, or with `redo` to bring that back. The plan becomes a card of the change.',
    params: { token, change, path: ShownPath.optional(), redo: z.boolean().optional() },
  }),
  fact('review.comment', {
    from,
    about:
      "Gives the agent the comments as one task, once for each `id`. On an open request they are its rejection's note.",
    params: { token, change, id: Id, comments: z.array(Comment).max(MAX_COMMENTS), summary: CommentText.optional() },
  }),
];

export const reviewSignals = [
  signal('review.changed', {
    peer: 'review',
    way: 'down',
    about: 'An overview or a change may be different now. It is sent only while somebody is signed in.',
    params: {},
  }),
  signal('review.files', {
    peer: 'review',
    way: 'down',
    about:
      'The result of a `review.read`. A fork that has changed since its card gives `failed`. If the connection was lost meanwhile, the service must ask again.',
    params: { ask: Id, result: z.union([ChangeRead, Failed]) },
  }),
];
