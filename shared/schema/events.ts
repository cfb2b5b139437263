// Every event of the audit log, with the fields of its `detail` column. These names are stored, so they never change.
// If the actor has an entry in `people`, the detail of any event also has their name as `person`.

import * as z from 'zod/v4';

const textField = z.string();
const optionalTextField = textField.optional();
const numberField = z.number();

/** The fields that stand in for chat text. The audit log stores only the text's length and hash. */
const textSummaryFields = { length: numberField, sha256: textField };
const deliveryFields = { chat: textField, kind: textField, length: numberField.optional(), sha256: optionalTextField };
const refusedMessageFields = { chat: textField, sent: textField };
const workspaceAgentFields = { workspace: textField, agent: textField.nullable() };
const requestFields = {
  request: textField,
  digest: textField,
  name: textField,
  form: optionalTextField,
  risk: optionalTextField,
  sandbox: optionalTextField,
  choice: optionalTextField,
};
const outcomeFields = { choice: textField, kind: textField, outcome: textField, digest: textField };
/** What a grant covers: the kind of request, and the command, host, tool or folder. */
const coverageFields = { scope: optionalTextField, grant: optionalTextField };
const forkFields = { fork: textField, digest: optionalTextField };
/**
 * The audit fields of an undo. `runs` lists the runs that it reverts. For a redo, `redoes` is the id of the earlier
 * undo, and `runs` lists the runs that are restored. `path` is set if only that file is concerned.
 */
const undoFields = {
  workspace: textField,
  runs: z.array(textField),
  redoes: optionalTextField,
  path: optionalTextField,
};
const spendingFields = { currency: textField, amount: numberField, limit: numberField };

/** Why a permission request was allowed or rejected. `window` is a timed grant. `too-many` is in old rows only. */
const DecisionBasis = z.enum([
  'card',
  'read',
  'sandbox',
  'window',
  'grant',
  'read-only',
  'no-approver',
  'too-many',
  'run-ended',
]);

export const AUDIT_EVENTS = {
  'gateway.started': {},
  'service.started': {},
  'key.changed': {},
  'backup.restored': { madeAt: textField, replaced: optionalTextField },
  'dashboard.exposed': { host: textField, port: numberField },
  'frame.dropped': { peer: textField, why: textField },
  'channel.report': { event: textField, detail: textField },
  error: { what: textField, error: textField },

  'machine.online': { machine: textField },
  'machine.offline': { machine: textField },
  'machine.announced': { machine: textField, workspaces: z.array(textField) },
  'machine.removed': { machine: textField },

  'stranger.refused': refusedMessageFields,
  'chat.refused': refusedMessageFields,
  'chat.moved': { from: textField, to: textField },
  'room.paired': { chat: textField, workspaces: z.array(textField).optional() },
  'room.left': { chat: textField },
  'thread.gone': { chat: textField },

  'message.received': {
    chat: textField,
    command: optionalTextField,
    edited: z.boolean().optional(),
    attachments: numberField.optional(),
    ...textSummaryFields,
  },
  'message.refused': { why: textField, workspace: optionalTextField },
  'message.sent': deliveryFields,
  'message.failed': deliveryFields,
  'message.bounced': { chat: textField, why: textField, hold: z.boolean() },
  'command.refused': { command: textField, why: optionalTextField },

  'session.changed': { agent: optionalTextField, model: optionalTextField, mode: optionalTextField },
  'session.closed': {},
  'session.lost': {},
  'session.resumed': { agent: textField, agentSession: textField },
  'session.released': {},

  'run.queued': { workspace: textField, machine: optionalTextField, origin: textField, ...textSummaryFields },
  'run.edited': textSummaryFields,
  'run.started': {
    workspace: textField,
    machine: optionalTextField,
    agent: optionalTextField,
    bypass: optionalTextField,
    origin: optionalTextField,
  },
  'run.steered': textSummaryFields,
  'run.stop': {},
  'run.ended': { state: textField },
  'run.refused': { why: textField, agent: textField.nullable() },
  'run.consented': { ...workspaceAgentFields, choice: textField },
  /** The run fell back to the CLI route, because the agent did not start over ACP. */
  'run.fell': workspaceAgentFields,
  /** The agent made a change without approval. */
  'run.unasked': { name: textField, ...workspaceAgentFields },
  'agent.cleared': workspaceAgentFields,
  'consent.ended': workspaceAgentFields,

  'request.asked': { ...requestFields, call: textField, to: textField },
  /** `wholeCommand` holds the full command if it was allowed without a card and `name` has only a shortened form. */
  'request.allowed': { ...requestFields, by: DecisionBasis, trust: optionalTextField, wholeCommand: optionalTextField },
  'request.rejected': { ...requestFields, by: DecisionBasis },
  /** An allow never reached its joined machine, and was withdrawn because its grant had ended by then. */
  'request.takenBack': { request: textField },
  /** A grant was made. `trust` is the grant's id. */
  'trust.opened': {
    trust: textField,
    workspace: textField,
    term: optionalTextField,
    minutes: numberField.optional(),
    ...coverageFields,
  },
  /** A grant has ended. */
  'trust.closed': { trust: textField, workspace: textField, why: textField, ...coverageFields },
  /** A lock suspended the workspace's lasting grants. */
  'trust.suspended': { workspace: textField },
  'trust.resumed': { workspace: textField },

  'choice.offered': {
    choice: textField,
    kind: textField,
    to: textField,
    recipient: optionalTextField,
    chat: textField,
    shown: textField,
  },
  /** A card went to someone else than the choice's owner, or to another place. `recipient` is their name in `people`. */
  'choice.delivered': {
    choice: textField,
    to: textField,
    recipient: optionalTextField,
    chat: textField,
    why: textField,
  },
  /** A vote that left the choice open, since it needs another. The vote that closes it is `choice.decided`. */
  'choice.voted': outcomeFields,
  /** Messages that a channel could not deliver were copied to their person's direct chat on another channel. */
  'result.followed': { to: textField, count: numberField },
  'choice.decided': outcomeFields,
  'choice.closed': outcomeFields,
  'choice.refused': { why: textField, choice: optionalTextField },
  'code.wrong': {},
  'code.closed': {},
  'code.ignored': {},

  'file.requested': { workspace: textField, path: textField },
  'file.confirmed': { workspace: textField, path: textField, chat: textField },

  'fork.requested': forkFields,
  'fork.opened': forkFields,
  'fork.failed': forkFields,
  'fork.refused': { fork: optionalTextField, digest: optionalTextField, why: textField },
  'fork.merged': { ...forkFields, commit: textField },
  'fork.branched': { ...forkFields, commit: textField, branch: textField },
  'fork.discarded': forkFields,
  'fork.removed': forkFields,

  'schedule.added': { schedule: numberField, workspace: textField, when: textField, ...textSummaryFields },
  'schedule.removed': { schedule: numberField },
  'schedule.due': { schedule: numberField },
  'schedule.skipped': { schedule: numberField, why: textField },

  'memory.noted': { item: numberField, chat: textField },
  'memory.erased': { item: numberField, chat: textField },
  'memory.recalled': { items: z.array(numberField) },
  memory_degraded: { provider: textField, step: textField, why: textField },

  'mcp.notified': textSummaryFields,
  'mcp.asked': { choice: textField, ...textSummaryFields },
  'mcp.refused': { why: textField },
  'mcp.left': textSummaryFields,
  'mcp.read': { count: numberField },

  'sandbox.switched': { workspace: textField, isOn: z.boolean() },
  /** The workspace's sandbox is on, but did not work for this run. */
  'run.unconfined': { workspace: textField, agent: textField.nullable() },

  'undo.started': { ...undoFields, undo: textField, digest: textField },
  'undo.done': { ...undoFields, undo: textField },
  'undo.refused': { ...undoFields, why: textField },

  'run.paused': { why: textField },
  'limit.reached': { agent: textField, resetsAt: numberField.optional() },
  'limit.lifted': { agent: textField },
  'jobs.stopped': { count: numberField },
  'jobs.lost': { count: numberField },
  'budget.warned': spendingFields,
  'budget.paused': spendingFields,
  'budget.raised': spendingFields,
  'budget.resumed': {},

  /** Without `role`, the invitation is for another id of a person who is there already. */
  'invitation.opened': {
    invitation: textField,
    name: textField,
    role: optionalTextField,
    workspaces: z.array(textField).optional(),
  },
  /** The actor sent the invitation's code. */
  'invitation.claimed': { invitation: textField, name: textField },
  'invitation.closed': { invitation: textField, name: textField, outcome: textField },

  /** The actor's encryption key has changed. */
  'identity.changed': { safetyNumber: textField },
  'identity.confirmed': { account: textField, safetyNumber: textField },

  /** The actor was sent a link to the review page. */
  'review.linked': {},
  'review.signedIn': { by: z.enum(['link', 'app']) },
  'review.refused': { why: textField },
  /** A lock ended `count` sign-ins and unused links. */
  'review.locked': { count: numberField },
  /** The actor read a turn's or a fork's files. */
  'review.opened': { change: textField, workspace: textField },
  /** The actor's vote on this choice was cast on the review page. */
  'review.voted': { choice: textField },
  'review.commented': { change: textField, count: numberField, ...textSummaryFields },

  'config.applied': { sha256: textField },
};

export type AuditEvent = keyof typeof AUDIT_EVENTS;

export type AuditDetail<Event extends AuditEvent> = z.infer<z.ZodObject<(typeof AUDIT_EVENTS)[Event]>>;
