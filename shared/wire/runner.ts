// The messages between the runner and the gateway. All text from the runner is already scrubbed.

import * as z from 'zod/v4';
import { Done, fact, type MessageOf, order, signal } from './define.ts';
import { PermissionRequest } from './permission.ts';
import { SandboxOptions } from './sandbox.ts';
import { BlobFile, Id, LongText, Text, tagged } from './values.ts';

const SelectOption = z.object({ value: z.string(), label: z.string(), description: z.string().optional() });

export const Question = z.object({ text: z.string(), options: z.array(SelectOption), multiple: z.boolean() });
export type Question = z.infer<typeof Question>;

/** A user's answer to a question: the values of the options that they picked, and any free text that they typed. */
export const Answer = z.object({ picked: z.array(z.string()), typed: z.string().optional() });
export type Answer = z.infer<typeof Answer>;

const SelectableSetting = z.object({ current: z.string().optional(), options: z.array(SelectOption) });

/**
 * What an agent last reported about a session. `mode` lists only the modes in which the agent still asks for
 * permission.
 */
export const SessionInfo = z.object({
  commands: z.array(z.object({ name: z.string(), description: z.string() })).optional(),
  model: SelectableSetting.optional(),
  mode: SelectableSetting.optional(),
  /** How many tokens of the context window are used. */
  usage: z.object({ used: z.number(), size: z.number() }).optional(),
});
export type SessionInfo = z.infer<typeof SessionInfo>;

/** Why an agent might act without asking. If `why` is `settings`, `file` is the settings file that can cause that. */
export const ConsentReason = z.object({
  why: z.enum(['cli', 'unproven', 'settings', 'tripped']),
  file: z.string().optional(),
});
export type ConsentReason = z.infer<typeof ConsentReason>;

const UsageLimit = z.object({
  /** The agent's name, for the chat. */
  name: z.string(),
  resetsAt: z.number().optional(),
  /** Other agents that are installed, and are known to ask before they act. */
  alternatives: z.array(z.object({ id: Id, name: z.string() })),
});
export type UsageLimit = z.infer<typeof UsageLimit>;

const fromRunner: ['runner'] = ['runner'];
const toRunner = 'runner';

export const runnerRequests = [
  fact('session.opened', {
    from: fromRunner,
    about:
      "The agent's id for a session differs from the one in `start`. `lost` says that the agent no longer had the old session.",
    params: { session: Id, agentSession: z.string(), lost: z.boolean() },
  }),
  fact('run.adopted', {
    from: fromRunner,
    about: "The agent began work by itself after its turn ended. The runner chooses the run's id.",
    params: { run: Id, session: Id },
  }),
  fact('permission', {
    from: fromRunner,
    about: 'The agent asks for permission, and waits for a `decide` order.',
    params: { run: Id, id: Id, request: PermissionRequest },
  }),
  fact('questions', {
    from: fromRunner,
    about: 'The agent asks the user questions, and waits for an `answer` order.',
    params: { run: Id, id: Id, questions: z.array(Question).min(1) },
  }),
  fact('consent', {
    from: fromRunner,
    about: 'The agent called `name` might act without asking, so it is not started before a `decide` allows it.',
    params: { run: Id, id: Id, digest: z.string(), name: z.string(), reason: ConsentReason },
  }),
  fact('run.fallback', {
    from: fromRunner,
    about: 'ACP did not start, so the run takes the CLI route. `text` is markdown that says why.',
    params: { run: Id, text: z.string() },
  }),
  fact('run.notice', {
    from: fromRunner,
    about: 'Markdown that the chat should see during a run, such as why the agent cannot reach its model.',
    params: { run: Id, text: z.string() },
  }),
  fact('run.tripped', {
    from: fromRunner,
    about: 'The agent made a change without approval, which `name` describes. `run.ended` follows.',
    params: { run: Id, name: z.string() },
  }),
  fact('run.outOfTime', {
    from: fromRunner,
    about: 'The run has reached its time limit, and its turn is being cancelled. `run.ended` follows.',
    params: { run: Id },
  }),
  fact('run.cost', {
    from: fromRunner,
    about: "The agent reported a new total for the cost of the run's session. It may come after `run.ended`.",
    params: { run: Id, amount: z.number(), currency: z.string() },
  }),
  fact('withdrawn', {
    from: fromRunner,
    about: 'The agent no longer waits for that permission or those questions.',
    params: { id: Id },
  }),
  fact('run.ended', {
    from: fromRunner,
    about: 'A turn is over, and so is every open request of its run.',
    params: {
      run: Id,
      /** `interrupted` means that the agent died, or that the runner is stopping. */
      outcome: z.enum(['done', 'cancelled', 'failed', 'interrupted']),
      /** The agent's conclusion, or all that it wrote if the turn failed or was cancelled. */
      answer: LongText,
      /** What the agent wrote between its tool calls, before its conclusion. */
      narration: LongText.optional(),
      /** What went wrong and what to do next: markdown in the user's language. */
      problem: z.string().optional(),
      /** Set if the turn failed because the agent's account has reached its usage limit. */
      limit: UsageLimit.optional(),
      /** Images that the agent returned. */
      files: z.array(BlobFile).optional(),
      /** The titles of the turn's tool calls, at most 50. */
      tools: z.array(z.string()).optional(),
      info: SessionInfo.optional(),
    },
  }),
  fact('goodbye', { from: fromRunner, about: 'The runner is stopping, and is to be given no more runs.', params: {} }),
];
export type RunnerFact = MessageOf<(typeof runnerRequests)[number]>;

export const progress = signal('progress', {
  peer: 'runner',
  way: 'up',
  about: 'What a running turn has said and is doing.',
  params: {
    run: Id,
    /** The end of the answer so far, at most 3,000 characters. */
    text: z.string(),
    /** The title of the tool call under way. */
    activity: z.string().optional(),
    /** The git branch that the checkout is on. */
    branch: z.string().optional(),
    todos: z.array(z.object({ text: z.string(), state: z.enum(['pending', 'in_progress', 'completed']) })).optional(),
  },
});
export type Progress = MessageOf<typeof progress>;

/** `workspace` is a slug in the config or a fork's key, and `agent` is a preset's id. */
const workspaceAndAgent = {
  workspace: Id,
  agent: Id,
  sandbox: SandboxOptions.optional(),
  /**
   * The digest of the hooks and MCP servers that the operator has allowed for this workspace and agent. The runner
   * reported it earlier, in a `code.found` fact.
   */
  grantedCode: z.string().optional(),
};

export const runnerOrders = [
  order('warm', {
    to: toRunner,
    about: 'Starts the agent and a spare session ahead of the first message. Opens the given session too.',
    params: { ...workspaceAndAgent, session: Id.optional(), agentSession: z.string().optional() },
    results: [Done],
  }),
  order('start', {
    to: toRunner,
    about: 'Begins a run. It is settled at once, and `run.ended` follows whatever happens.',
    params: {
      ...workspaceAndAgent,
      run: Id,
      session: Id,
      agentSession: z.string().optional(),
      prompt: z.string(),
      files: z.array(BlobFile).optional(),
      /** The model and the mode that the user picked from those in SessionInfo. */
      model: z.string().optional(),
      mode: z.string().optional(),
      /**
       * Puts the agent in the preset's bypass mode, in which it does not ask for permission. The mode lasts until an
       * `agent.end` order.
       */
      bypass: z.boolean().optional(),
      /**
       * Whether the gateway allows only reads in this run. Such a run may go on beside another, and needs no
       * checkpoint.
       */
      readOnly: z.boolean().optional(),
      /** Whether the sender has agreed that the agent may act without asking in this session. */
      consented: z.boolean().optional(),
      /** Whether work inside the sandbox is allowed without a card. If so, the runner can skip slow risk checks. */
      sandboxGranted: z.boolean().optional(),
      /** Whether the agent has previously changed this workspace without approval. */
      tripped: z.boolean().optional(),
    },
    results: [Done],
  }),
  order('decide', {
    to: toRunner,
    about:
      'Answers a `permission` or `consent` whose digest matches. After `reject` the turn goes on. `cancel` means that the turn is ending.',
    params: { id: Id, digest: z.string(), decision: z.enum(['allow', 'reject', 'cancel']) },
    results: [Done],
  }),
  order('answer', {
    to: toRunner,
    about: 'Answers `questions`: one answer for each, or none if the user gave none.',
    params: { id: Id, answers: z.array(Answer).optional() },
    results: [Done],
  }),
  order('cancel', {
    to: toRunner,
    about: 'Stops a run. It fails if the runner has no such run, and then no `run.ended` will come.',
    params: { run: Id },
    results: [Done],
  }),
  order('steer', {
    to: toRunner,
    about: 'Sends more text to a running turn. It fails if the text did not reach the agent.',
    params: { run: Id, text: z.string() },
    results: [Done],
  }),
  order('session.close', {
    to: toRunner,
    about: 'Closes a session in the agent, which frees its resources and ends its background jobs.',
    params: { session: Id },
    results: [Done],
  }),
  order('desk.list', {
    to: toRunner,
    about: "Lists the agent's own latest sessions in the workspace.",
    params: workspaceAndAgent,
    results: [
      tagged('sessions', { sessions: z.array(z.object({ id: Id, title: z.string(), usedAt: z.number().optional() })) }),
    ],
  }),
  order('desk.resume', {
    to: toRunner,
    about: "Opens one of the agent's own sessions. The text is a recap.",
    params: { ...workspaceAndAgent, session: Id, agentSession: z.string() },
    results: [Text],
  }),
  order('desk.handoff', {
    to: toRunner,
    about: 'Releases a session for use at the computer. The text has the command that continues it in a terminal.',
    params: { ...workspaceAndAgent, session: Id, agentSession: z.string() },
    results: [Text],
  }),
  order('agent.end', {
    to: toRunner,
    about: "Ends the workspace's agent processes, and with them any turn.",
    params: { workspace: Id },
    results: [Done],
  }),
  order('transcribe', {
    to: toRunner,
    about: 'Turns a recording into plain text.',
    params: { file: BlobFile },
    results: [Text],
  }),
];
