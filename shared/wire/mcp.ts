// What `caraka mcp` may say. Each tool call is a peer of its own, so the peer's name says which call is meant.
import * as z from 'zod/v4';
import { tagged } from './values.ts';

/** What the client calls itself, and the folder that it works in. */
const origin = z.string().max(256);

export const McpText = z.string().trim().min(1).max(2000);
export const McpOptions = z.array(z.string().trim().min(1).max(50)).min(2).max(9);
export const McpMinutes = z.number().positive().max(60);

export const McpFact = z.discriminatedUnion('type', [
  tagged('mcp.notify', { origin, text: McpText }),
  /** A `nudge` follows when the question is closed. */
  tagged('mcp.ask', { origin, text: McpText, options: McpOptions, minutes: McpMinutes }),
  /** Acknowledged with the option's index, `skip`, `expired` or `withdrawn`, or with no text while it is open. */
  tagged('mcp.outcome', {}),
  /** Acknowledged with the messages that wait, which are lent to this call. */
  tagged('mcp.inbox', {}),
  /** The call is over. `heard` says whether its result reached the client. */
  tagged('mcp.done', { origin, heard: z.boolean() }),
]);
