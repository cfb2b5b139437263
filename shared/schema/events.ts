// Every event of the audit log, with the fields of its `detail` column. These names are stored, so they never change.
import * as z from 'zod/v4';

const text = z.string();
const optionalText = text.optional();
const count = z.number();

/** The log never stores chat text, only its length and hash. */
const textSummaryFields = { length: count, sha256: text };
const deliveryFields = { chat: text, kind: text, length: count.optional(), sha256: optionalText };
const refusedMessageFields = { chat: text, sent: text };
const workspaceAgentFields = { workspace: text, agent: text.nullable() };
const requestFields = {
  request: text,
  digest: text,
  name: text,
  form: optionalText,
  risk: optionalText,
  choice: optionalText,
};
const outcomeFields = { choice: text, kind: text, outcome: text, digest: text };
const forkFields = { fork: text, digest: optionalText };

/** Why a permission request was allowed or rejected. */
const DecisionBasis = z.enum(['card', 'read', 'window', 'grant', 'read-only', 'too-many', 'run-ended']);

export const AUDIT_EVENTS = {
  'gateway.started': {},
  'service.started': {},
  'key.changed': {},
  'backup.restored': { madeAt: text, replaced: optionalText },
  'dashboard.exposed': { host: text, port: count },
  'frame.dropped': { peer: text, why: text },
  'channel.report': { event: text, detail: text },
  error: { what: text, error: text },

  'stranger.refused': refusedMessageFields,
  'chat.refused': refusedMessageFields,
  'chat.moved': { from: text, to: text },
  'room.paired': { chat: text, workspaces: z.array(text).optional() },
  'room.left': { chat: text },
  'thread.gone': { chat: text },

  'message.received': {
    chat: text,
    command: optionalText,
    edited: z.boolean().optional(),
    attachments: count.optional(),
    ...textSummaryFields,
  },
  'message.refused': { why: text, workspace: optionalText },
  'message.sent': deliveryFields,
  'message.failed': deliveryFields,
  'message.bounced': { chat: text, why: text, hold: z.boolean() },
  'command.refused': { command: text, why: optionalText },

  'session.changed': { agent: optionalText, model: optionalText, mode: optionalText },
  'session.closed': {},
  'session.lost': {},
  'session.resumed': { agent: text, agentSession: text },
  'session.released': {},

  'run.queued': { workspace: text, origin: text, ...textSummaryFields },
  'run.edited': textSummaryFields,
  'run.started': { workspace: text, agent: optionalText, bypass: optionalText, origin: optionalText },
  'run.steered': textSummaryFields,
  'run.stop': {},
  'run.ended': { state: text },
  'run.refused': { why: text, agent: text.nullable() },
  'run.consented': { ...workspaceAgentFields, choice: text },
  /** The run took the CLI route because ACP did not start. */
  'run.fell': workspaceAgentFields,
  /** The agent made a change without approval. */
  'run.unasked': { name: text, ...workspaceAgentFields },
  'agent.cleared': workspaceAgentFields,
  'consent.ended': workspaceAgentFields,

  'request.asked': { ...requestFields, call: text, to: text },
  'request.allowed': { ...requestFields, by: DecisionBasis, trust: optionalText },
  'request.rejected': { ...requestFields, by: DecisionBasis },
  'trust.opened': { trust: text, workspace: text, minutes: count, bypass: z.boolean(), grant: optionalText },
  'trust.closed': { trust: text, workspace: text, why: text },

  'choice.offered': { choice: text, kind: text, to: text, chat: text, shown: text },
  'choice.decided': outcomeFields,
  'choice.closed': outcomeFields,
  'choice.refused': { why: text, choice: optionalText },
  'code.wrong': {},
  'code.closed': {},
  'code.ignored': {},

  'file.requested': { workspace: text, path: text },
  'file.confirmed': { workspace: text, path: text, chat: text },

  'fork.requested': forkFields,
  'fork.opened': forkFields,
  'fork.failed': forkFields,
  'fork.refused': { fork: optionalText, digest: optionalText, why: text },
  'fork.merged': { ...forkFields, commit: text },
  'fork.discarded': forkFields,
  'fork.removed': forkFields,

  'schedule.added': { schedule: count, workspace: text, when: text, ...textSummaryFields },
  'schedule.removed': { schedule: count },
  'schedule.due': { schedule: count },
  'schedule.skipped': { schedule: count, why: text },

  'memory.noted': { item: count, chat: text },
  'memory.erased': { item: count, chat: text },
  'memory.recalled': { items: z.array(count) },
  memory_degraded: { provider: text, step: text, why: text },

  'mcp.notified': textSummaryFields,
  'mcp.asked': { choice: text, ...textSummaryFields },
  'mcp.refused': { why: text },
  'mcp.left': textSummaryFields,
  'mcp.read': { count },
};

export type AuditEvent = keyof typeof AUDIT_EVENTS;

export type AuditDetail<Event extends AuditEvent> = z.infer<z.ZodObject<(typeof AUDIT_EVENTS)[Event]>>;
