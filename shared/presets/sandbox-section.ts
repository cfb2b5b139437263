// The `acp.sandbox` section of a preset: how to turn on the agent's own sandbox, and what its requests look like.
import * as z from 'zod/v4';
import { EnvironmentVariables } from './cli-route.ts';

export const SandboxSection = z.strictObject({
  /**
   * The programs that the sandbox needs, for each system that it runs on, such as `linux: [bwrap]`. Without this field
   * it runs on any system and needs none.
   */
  needs: z.partialRecord(z.enum(['linux', 'darwin']), z.array(z.string())).optional(),
  /** The names of the tools whose commands run inside the sandbox. */
  tools: z.array(z.string()).min(1),
  /** The input fields that a confined command may have. Any other might widen the sandbox, so its call gets a card. */
  fields: z.array(z.string()).default(['command', 'description']),
  /** The input field with which a command asks to run outside the sandbox. */
  leaveField: z.string(),
  /** The tool with which the sandbox asks to reach a host, and the input field that names the host. */
  hostRequest: z.strictObject({ tool: z.string(), field: z.string() }).optional(),
  /** Merged into the route's `env` and `meta` while the sandbox is on. */
  env: EnvironmentVariables.optional(),
  meta: z.record(z.string(), z.unknown()).optional(),
});
export type SandboxSection = z.infer<typeof SandboxSection>;
