// Every event of the audit log, and the details that its row has. Stored names never change.
import * as z from 'zod/v4';

const text = z.string();
const maybe = text.optional();
const count = z.number();

/** All that the log keeps of chat text. */
const measured = { length: count, sha256: text };
const delivery = { chat: text, kind: text, length: count.optional(), sha256: maybe };
const turnedAway = { chat: text, sent: text };
const agentIn = { workspace: text, agent: text.nullable() };
const request = { request: text, digest: text, name: text, form: maybe, risk: maybe, choice: maybe };
const outcome = { choice: text, kind: text, outcome: text, digest: text };
const fork = { fork: text, digest: maybe };

const Grounds = z.enum(['card', 'read', 'window', 'grant', 'read-only', 'too-many', 'run-ended']);

export const AUDIT_EVENTS = {
  'gateway.started': {},
  'service.started': {},
  'key.changed': {},
  'backup.restored': { madeAt: text, replaced: maybe },
  'dashboard.exposed': { host: text, port: count },
  'frame.dropped': { peer: text, why: text },
  'channel.report': { event: text, detail: text },
  error: { what: text, error: text },

  'stranger.refused': turnedAway,
  'chat.refused': turnedAway,
  'chat.moved': { from: text, to: text },
  'room.paired': { chat: text, workspaces: z.array(text).optional() },
  'room.left': { chat: text },
  'thread.gone': { chat: text },

  'message.received': {
    chat: text,
    command: maybe,
    edited: z.boolean().optional(),
    attachments: count.optional(),
    ...measured,
  },
  'message.refused': { why: text, workspace: maybe },
  'message.sent': delivery,
  'message.failed': delivery,
  'message.bounced': { chat: text, why: text, hold: z.boolean() },
  'command.refused': { command: text, why: maybe },

  'session.changed': { agent: maybe, model: maybe, mode: maybe },
  'session.closed': {},
  'session.lost': {},
  'session.resumed': { agent: text, agentSession: text },
  'session.released': {},

  'run.queued': { workspace: text, origin: text, ...measured },
  'run.edited': measured,
  'run.started': { workspace: text, agent: maybe, bypass: maybe, origin: maybe },
  'run.steered': measured,
  'run.stop': {},
  'run.ended': { state: text },
  'run.refused': { why: text, agent: text.nullable() },
  'run.consented': { ...agentIn, choice: text },
  /** The run took the CLI route because ACP did not start. */
  'run.fell': agentIn,
  /** The agent made a change without approval. */
  'run.unasked': { name: text, ...agentIn },
  'agent.cleared': agentIn,
  'consent.ended': agentIn,

  'request.asked': { ...request, call: text, to: text },
  'request.allowed': { ...request, by: Grounds, trust: maybe },
  'request.rejected': { ...request, by: Grounds },
  'trust.opened': { trust: text, workspace: text, minutes: count, bypass: z.boolean(), grant: maybe },
  'trust.closed': { trust: text, workspace: text, why: text },

  'choice.offered': { choice: text, kind: text, to: text, chat: text, shown: text },
  'choice.decided': outcome,
  'choice.closed': outcome,
  'choice.refused': { why: text, choice: maybe },
  'code.wrong': {},
  'code.closed': {},
  'code.ignored': {},

  'file.requested': { workspace: text, path: text },
  'file.confirmed': { workspace: text, path: text, chat: text },

  'fork.requested': fork,
  'fork.opened': fork,
  'fork.failed': fork,
  'fork.refused': { fork: maybe, digest: maybe, why: text },
  'fork.merged': { ...fork, commit: text },
  'fork.discarded': fork,
  'fork.removed': fork,

  'schedule.added': { schedule: count, workspace: text, when: text, ...measured },
  'schedule.removed': { schedule: count },
  'schedule.due': { schedule: count },
  'schedule.skipped': { schedule: count, why: text },

  'memory.noted': { item: count, chat: text },
  'memory.erased': { item: count, chat: text },
  'memory.recalled': { items: z.array(count) },
  memory_degraded: { provider: text, step: text, why: text },

  'mcp.notified': measured,
  'mcp.asked': { choice: text, ...measured },
  'mcp.refused': { why: text },
  'mcp.left': measured,
  'mcp.read': { count },
};

export type AuditEvent = keyof typeof AUDIT_EVENTS;

export type AuditDetail<Event extends AuditEvent> = z.infer<z.ZodObject<(typeof AUDIT_EVENTS)[Event]>>;
