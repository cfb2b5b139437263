// The messages about hooks, MCP servers and other settings that make an agent run code with no request.
import * as z from 'zod/v4';
import { fact } from './define.ts';
import { Id, LongText } from './values.ts';

export const projectCodeRequests = [
  fact('code.found', {
    from: ['runner'],
    about:
      "A run goes on without hooks, MCP servers or helpers that need the operator's grant. `digest` covers all that they would run, and `text` is markdown that shows it.",
    params: {
      run: Id,
      digest: z.string(),
      /** One line that counts them, such as "2 hooks and 1 MCP server". */
      summary: z.string(),
      text: LongText,
      /** Whether they would run outside the workspace's sandbox, where they could run code that the agent has edited. */
      leavesSandbox: z.boolean(),
    },
  }),
];
