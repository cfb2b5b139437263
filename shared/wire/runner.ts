// What the runner and the gateway say to each other. All text coming up is already scrubbed.
import * as z from 'zod/v4';
import { Id, LongText, SpoolFile, tagged } from './values.ts';

/** A permission request, as it is to be shown and decided. */
export const Request = z.object({
  /** The agent's id for the tool call. */
  call: z.string(),
  /** SHA-256 of the whole request, before scrubbing. */
  digest: z.string(),
  form: z.enum(['command', 'diff', 'plan', 'other']),
  /** One line of plain text. */
  title: z.string(),
  /** The whole command, unified diff, plan or input, with control and bidirectional characters made visible. */
  body: LongText,
  risk: z.enum(['read', 'ordinary', 'high']),
  /** Why it is high-risk: markdown in the user's language. */
  reason: z.string().optional(),
  /** What a grant for an ordinary request would cover: `edits`, or a hash of the exact command and its folder. */
  scope: z.string().optional(),
});
export type Request = z.infer<typeof Request>;

const Option = z.object({ value: z.string(), label: z.string(), description: z.string().optional() });

export const Question = z.object({ text: z.string(), options: z.array(Option), multiple: z.boolean() });
export type Question = z.infer<typeof Question>;

/** The values of the options picked, and what the user typed instead or as well. */
export const Answer = z.object({ picked: z.array(z.string()), typed: z.string().optional() });
export type Answer = z.infer<typeof Answer>;

const Setting = z.object({ current: z.string().optional(), options: z.array(Option) });

/** What an agent last said about a session. `mode` lists only the modes in which it still asks. */
export const SessionInfo = z.object({
  commands: z.array(z.object({ name: z.string(), description: z.string() })).optional(),
  model: Setting.optional(),
  mode: Setting.optional(),
  usage: z
    .object({
      used: z.number(),
      size: z.number(),
      cost: z.object({ amount: z.number(), currency: z.string() }).optional(),
    })
    .optional(),
});
export type SessionInfo = z.infer<typeof SessionInfo>;

/** Why an agent may not ask. With `settings`, `file` is the one that can switch its asking off. */
export const Doubt = z.object({ why: z.enum(['cli', 'unproven', 'settings', 'caught']), file: z.string().optional() });
export type Doubt = z.infer<typeof Doubt>;

/** Where an agent works. `workspace` is a slug in the config and `agent` a preset's id. */
const Site = { workspace: Id, agent: Id };

export const RunnerFact = z.discriminatedUnion('type', [
  /** Sent when the id differs from the one in `start`. `lost` says that the agent no longer knew that one. */
  tagged('session.opened', { session: Id, agentSession: z.string(), lost: z.boolean() }),
  /** The agent began work by itself after its turn ended. The runner chooses the run's id. */
  tagged('run.adopted', { run: Id, session: Id }),
  tagged('permission', { run: Id, id: Id, request: Request }),
  tagged('questions', { run: Id, id: Id, questions: z.array(Question).min(1) }),
  /** The agent of that `name` may act without asking, and is not started before a `decide` allows it. */
  tagged('consent', { run: Id, id: Id, digest: z.string(), name: z.string(), doubt: Doubt }),
  /** ACP did not start, so the run takes the CLI route. `text` is markdown that says why. */
  tagged('run.fell', { run: Id, text: z.string() }),
  /** An edit of that `name` completed with no request. `run.ended` follows. */
  tagged('run.unasked', { run: Id, name: z.string() }),
  /** The agent no longer waits for that permission or those questions. */
  tagged('withdrawn', { id: Id }),
  /** Ends every open request of the run too. */
  tagged('run.ended', {
    run: Id,
    /** `interrupted`: the agent died or the runner is stopping. */
    outcome: z.enum(['done', 'cancelled', 'failed', 'interrupted']),
    /** What the agent wrote, whatever the outcome. */
    answer: LongText,
    /** What went wrong and what to do next: markdown in the user's language. */
    problem: z.string().optional(),
    /** Images that the agent returned. */
    files: z.array(SpoolFile).optional(),
    /** The titles of its tool calls, at most 50. */
    tools: z.array(z.string()).optional(),
    info: SessionInfo.optional(),
  }),
  /** Follows `run.ended` when the turn changed something, so that git never delays an answer. */
  tagged('run.evidence', {
    run: Id,
    files: z.number(),
    added: z.number(),
    removed: z.number(),
    failedCommands: z.number(),
  }),
]);
export type RunnerFact = z.infer<typeof RunnerFact>;

export const Progress = tagged('progress', {
  run: Id,
  /** The end of the answer so far, at most 3,000 characters. */
  text: z.string(),
  /** The title of the tool call under way. */
  activity: z.string().optional(),
  todos: z.array(z.object({ text: z.string(), state: z.enum(['pending', 'in_progress', 'completed']) })).optional(),
});
export type Progress = z.infer<typeof Progress>;

export const RunnerOrder = z.discriminatedUnion('type', [
  /** Starts the agent, and a spare session, ahead of the first message. Opens the given session too. */
  tagged('warm', { ...Site, session: Id.optional(), agentSession: z.string().optional() }),
  /** Settled at once; `run.ended` follows whatever happens. */
  tagged('start', {
    ...Site,
    run: Id,
    session: Id,
    agentSession: z.string().optional(),
    prompt: z.string(),
    files: z.array(SpoolFile).optional(),
    /** Values from SessionInfo that the user picked. */
    model: z.string().optional(),
    mode: z.string().optional(),
    /** Runs in the preset's mode that does not ask, until `agent.end`. */
    bypass: z.boolean().optional(),
    /** The sender has agreed that it may act without asking in this session. */
    consented: z.boolean().optional(),
    /** It has edited this workspace without asking before. */
    caught: z.boolean().optional(),
  }),
  /** Applies only if `digest` is that of the open request. `reject` lets the turn go on; `cancel` comes with its end. */
  tagged('decide', { id: Id, digest: z.string(), decision: z.enum(['allow', 'reject', 'cancel']) }),
  /** One answer for each question, or none if the user gave none. */
  tagged('answer', { id: Id, answers: z.array(Answer).optional() }),
  /** Settled by `failed` if the runner has no such run, so that no `run.ended` is still to come. */
  tagged('cancel', { run: Id }),
  /** Settled by `done` if the text reached the running turn, else by `failed`. */
  tagged('steer', { run: Id, text: z.string() }),
  /** Frees what the agent holds for a session. */
  tagged('session.close', { session: Id }),
  /** Settled by `sessions`: the agent's own latest in the workspace. */
  tagged('desk.list', Site),
  /** Opens one of those. Settled by `text`, a recap. */
  tagged('desk.resume', { ...Site, session: Id, agentSession: z.string() }),
  /** Lets a session go. Settled by `text`, with the command that continues it in a terminal. */
  tagged('desk.handoff', { ...Site, session: Id, agentSession: z.string() }),
  /** Ends the workspace's agent processes, and with them any turn. */
  tagged('agent.end', { workspace: Id }),
  /** Settled by `text` (a summary) with the patch among its `files`. `against` is a revision as the user typed it. */
  tagged('diff', { workspace: Id, against: z.string().optional() }),
  /**
   * Copies a file of the workspace into the spool. Settled by `text` (what was left out, if anything) with the file,
   * or by `ignored` unless the operator has `confirmed` that path.
   */
  tagged('export', { workspace: Id, path: z.string(), confirmed: z.boolean().optional() }),
  /** Makes the worktree of the fork whose key is `workspace`. Every other order takes that key for a slug. */
  tagged('fork.open', { workspace: Id }),
  /** Settled by `review`. */
  tagged('fork.review', { workspace: Id }),
  /** Settled by a new `review` unless `digest` still holds. Then by `merged`, given a commit message, or else by `done`. */
  tagged('fork.settle', { workspace: Id, digest: z.string(), merge: z.string().optional() }),
  tagged('fork.remove', { workspace: Id }),
  /** Settled by `text`, which here is plain. */
  tagged('transcribe', { file: SpoolFile }),
]);
export type RunnerOrder = z.infer<typeof RunnerOrder>;
