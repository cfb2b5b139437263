// The messages about an agent's own sandbox.
import * as z from 'zod/v4';
import { fact, order } from './define.ts';
import { Id, tagged } from './values.ts';

/** Asks the runner to start the agent in its sandbox. `folders` lists extra folders that commands may read. */
export const SandboxOptions = z.object({ folders: z.array(z.string()) });
export type SandboxOptions = z.infer<typeof SandboxOptions>;

export const sandboxRequests = [
  fact('run.unconfined', {
    from: ['runner'],
    about: 'A run that asked for the sandbox goes on without it. `text` is markdown that says why, and how to mend it.',
    params: { run: Id, text: z.string(), agentHasSandbox: z.boolean().optional() },
  }),
];

export const sandboxOrders = [
  order('sandbox.check', {
    to: 'runner',
    about: "Says whether the agent's sandbox would work in the workspace. `problem` is markdown that says why not.",
    params: { workspace: Id, agent: Id },
    results: [tagged('sandbox', { problem: z.string().optional() })],
  }),
];
