// Every event of the audit log, with the fields of its `detail` column. These names are stored, so they never change.
import * as z from 'zod/v4';

const text = z.string();
const optionalText = text.optional();
const count = z.number();

/** The log never stores chat text, only its length and hash. */
const textSummary = { length: count, sha256: text };
const delivery = { chat: text, kind: text, length: count.optional(), sha256: optionalText };
const refusedMessage = { chat: text, sent: text };
const workspaceAgent = { workspace: text, agent: text.nullable() };
const request = {
  request: text,
  digest: text,
  name: text,
  form: optionalText,
  risk: optionalText,
  choice: optionalText,
};
const outcome = { choice: text, kind: text, outcome: text, digest: text };
const fork = { fork: text, digest: optionalText };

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

  'stranger.refused': refusedMessage,
  'chat.refused': refusedMessage,
  'chat.moved': { from: text, to: text },
  'room.paired': { chat: text, workspaces: z.array(text).optional() },
  'room.left': { chat: text },
  'thread.gone': { chat: text },

  'message.received': {
    chat: text,
    command: optionalText,
    edited: z.boolean().optional(),
    attachments: count.optional(),
    ...textSummary,
  },
  'message.refused': { why: text, workspace: optionalText },
  'message.sent': delivery,
  'message.failed': delivery,
  'message.bounced': { chat: text, why: text, hold: z.boolean() },
  'command.refused': { command: text, why: optionalText },

  'session.changed': { agent: optionalText, model: optionalText, mode: optionalText },
  'session.closed': {},
  'session.lost': {},
  'session.resumed': { agent: text, agentSession: text },
  'session.released': {},

  'run.queued': { workspace: text, origin: text, ...textSummary },
  'run.edited': textSummary,
  'run.started': { workspace: text, agent: optionalText, bypass: optionalText, origin: optionalText },
  'run.steered': textSummary,
  'run.stop': {},
  'run.ended': { state: text },
  'run.refused': { why: text, agent: text.nullable() },
  'run.consented': { ...workspaceAgent, choice: text },
  /** The run took the CLI route because ACP did not start. */
  'run.fell': workspaceAgent,
  /** The agent made a change without approval. */
  'run.unasked': { name: text, ...workspaceAgent },
  'agent.cleared': workspaceAgent,
  'consent.ended': workspaceAgent,

  'request.asked': { ...request, call: text, to: text },
  'request.allowed': { ...request, by: DecisionBasis, trust: optionalText },
  'request.rejected': { ...request, by: DecisionBasis },
  'trust.opened': { trust: text, workspace: text, minutes: count, bypass: z.boolean(), grant: optionalText },
  'trust.closed': { trust: text, workspace: text, why: text },

  'choice.offered': { choice: text, kind: text, to: text, chat: text, shown: text },
  'choice.decided': outcome,
  'choice.closed': outcome,
  'choice.refused': { why: text, choice: optionalText },
  'code.wrong': {},
  'code.closed': {},
  'code.ignored': {},

  'file.requested': { workspace: text, path: text },
  'file.confirmed': { workspace: text, path: text, chat: text },

  'fork.requested': fork,
  'fork.opened': fork,
  'fork.failed': fork,
  'fork.refused': { fork: optionalText, digest: optionalText, why: text },
  'fork.merged': { ...fork, commit: text },
  'fork.discarded': fork,
  'fork.removed': fork,

  'schedule.added': { schedule: count, workspace: text, when: text, ...textSummary },
  'schedule.removed': { schedule: count },
  'schedule.due': { schedule: count },
  'schedule.skipped': { schedule: count, why: text },

  'memory.noted': { item: count, chat: text },
  'memory.erased': { item: count, chat: text },
  'memory.recalled': { items: z.array(count) },
  memory_degraded: { provider: text, step: text, why: text },

  'mcp.notified': textSummary,
  'mcp.asked': { choice: text, ...textSummary },
  'mcp.refused': { why: text },
  'mcp.left': textSummary,
  'mcp.read': { count },
};

export type AuditEvent = keyof typeof AUDIT_EVENTS;

export type AuditDetail<Event extends AuditEvent> = z.infer<z.ZodObject<(typeof AUDIT_EVENTS)[Event]>>;
