// Every frame on the wire, and who may send it. docs/architecture.md describes the protocol.

import * as z from 'zod/v4';
import { Capabilities, ChannelFact, ChannelOrder, ChannelPreview, channelResults, MenuEntry } from './channel.ts';
import { McpFact } from './mcp.ts';
import { Progress, RunnerFact, RunnerOrder } from './runner.ts';
import { Id, LongText, type Of, SpoolFile, tagged } from './values.ts';

export const PROTOCOL = 1;
export const MAX_FRAME_BYTES = 8 * 2 ** 20;

export const Result = z.discriminatedUnion('type', [
  tagged('done', {}),
  /** For good: trying again would not help. `text` is markdown in the user's language, with the next step. */
  tagged('failed', { text: z.string() }),
  tagged('text', { text: z.string(), files: z.array(SpoolFile).optional() }),
  tagged('files', { files: z.array(SpoolFile) }),
  /** Git ignores the file, so it may hold secrets. `path` is where it really is, relative to the workspace. */
  tagged('ignored', { path: z.string() }),
  /** What a fork would bring to the branch `into`. `digest` names exactly that. */
  tagged('review', { text: z.string(), patch: LongText, digest: z.string(), into: z.string(), empty: z.boolean() }),
  tagged('merged', { commit: z.string(), into: z.string() }),
  tagged('sessions', { sessions: z.array(z.object({ id: Id, title: z.string(), usedAt: z.number().optional() })) }),
  ...channelResults,
]);
export type Result = z.infer<typeof Result>;

const WorkerFact = z.discriminatedUnion('type', [
  tagged('settled', { order: Id, result: Result }),
  /** The sender is stopping. A runner is given no more runs. */
  tagged('goodbye', {}),
]);

/** Acknowledged with the number of tasks and messages that the chat is still owed. */
const Backlog = tagged('backlog', { chat: Id });

const ControlFact = z.discriminatedUnion('type', [
  tagged('trust', { workspace: Id, minutes: z.number().positive(), bypass: z.boolean() }),
  /** Closes the workspace's windows and grants, or all of them. */
  tagged('lock', { workspace: Id.optional() }),
  /** The dashboard is about to listen on an address other than 127.0.0.1. */
  tagged('dashboard.exposed', { host: Id, port: z.int() }),
]);

/** What each role may say. */
export const FACTS = {
  channel: z.discriminatedUnion('type', [ChannelFact, WorkerFact, Backlog]),
  runner: z.discriminatedUnion('type', [RunnerFact, WorkerFact]),
  control: ControlFact,
  mcp: McpFact,
};
export type Role = keyof typeof FACTS;
export type Fact<R extends Role = Role> = z.infer<(typeof FACTS)[R]>;
export type FactOf<Type extends string> = Of<Fact, Type>;

/** A peer is `channel-<name>`, `agent-runner`, `control-<id>` or `mcp-<id>`. Its key is derived from that name. */
export function roleOf(peer: string): Role | undefined {
  if (peer === 'agent-runner') return 'runner';
  if (peer.startsWith('channel-')) return 'channel';
  if (peer.startsWith('control-')) return 'control';
  if (peer.startsWith('mcp-')) return 'mcp';
}

export const Up = z.discriminatedUnion('type', [
  tagged('hello', { protocol: z.number(), boot: Id, capabilities: Capabilities.optional() }),
  /** `fact` is checked against the sender's role in FACTS. */
  tagged('fact', { id: Id, fact: z.unknown() }),
  Progress,
]);
export type Up = z.infer<typeof Up>;

export const Reply = z.object({
  text: z.string().optional(),
  refused: z.boolean().optional(),
  count: z.number().optional(),
  inbox: z.array(z.object({ text: z.string(), at: z.number() })).optional(),
});
export type Reply = z.infer<typeof Reply>;

export const Order = z.discriminatedUnion('type', [ChannelOrder, RunnerOrder]);
export type Order = z.infer<typeof Order>;

export const Down = z.discriminatedUnion('type', [
  tagged('welcome', { menu: z.array(MenuEntry) }),
  /** The gateway has no `hello` from this peer. */
  tagged('unknown', {}),
  /** What the peer waits for has changed, so it is worth asking again. */
  tagged('nudge', {}),
  tagged('ack', { id: Id, reply: Reply }),
  tagged('order', { id: Id, order: Order }),
  ChannelPreview,
]);
export type Down = z.infer<typeof Down>;
