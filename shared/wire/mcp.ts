// The requests of `caraka mcp`. Each tool call connects as its own peer, so the peer's name identifies the call.
import * as z from 'zod/v4';
import { fact, query, signal } from './define.ts';

/** Identifies the caller to the operator: the MCP client's name and its working folder. */
const ClientDescription = z.string().max(256);

export const McpText = z.string().trim().min(1).max(2000);
export const McpOptions = z.array(z.string().trim().min(1).max(50)).min(2).max(9);
export const McpMinutes = z.number().positive().max(60);

const fromMcp: ['mcp'] = ['mcp'];

export const mcpRequests = [
  fact('mcp.notify', {
    from: fromMcp,
    about: 'Tells the operator something.',
    params: { origin: ClientDescription, text: McpText },
  }),
  fact('mcp.ask', {
    from: fromMcp,
    about: 'Asks the operator to choose. `mcp.closed` follows.',
    params: { origin: ClientDescription, text: McpText, options: McpOptions, minutes: McpMinutes },
  }),
  query('mcp.outcome', {
    from: fromMcp,
    about:
      "How this call's question ended: an option's index, `skip`, `expired` or `withdrawn`. Absent while it is open.",
    params: {},
    result: { outcome: z.string().optional() },
  }),
  fact('mcp.inbox', {
    from: fromMcp,
    about:
      'Reads the messages that the operator left. They are reserved for this call, and deleted only by `mcp.done`.',
    params: {},
    result: { messages: z.array(z.object({ text: z.string(), at: z.number() })) },
  }),
  fact('mcp.done', {
    from: fromMcp,
    about: 'The tool call is over. `heard` says whether its result reached the client.',
    params: { origin: ClientDescription, heard: z.boolean() },
  }),
];

export const mcpClosed = signal('mcp.closed', {
  peer: 'mcp',
  way: 'down',
  about: "This call's question has ended, so `mcp.outcome` is worth asking again.",
  params: {},
});
