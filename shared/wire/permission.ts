// An agent's request for permission, as the runner describes it to the gateway.
import * as z from 'zod/v4';
import { LongText } from './values.ts';

/** One thing that a request does, in the terms in which a grant can cover it. */
export const Scope = z.object({
  kind: z.enum(['edits', 'command', 'exact', 'host', 'tool', 'folder']),
  /**
   * For `command`, its parsed prefix, such as `gh pr view`. For `exact`, a hash of the whole command and its folder.
   * For `host` and `tool`, the name. For `folder`, the real path of a folder to read. For `edits`, empty.
   */
  value: z.string(),
  /** Whether a lasting grant may cover it. If not, it can be granted only for one task. */
  mayLast: z.boolean(),
});
export type Scope = z.infer<typeof Scope>;

/** An agent's request for permission, ready to be shown on a card and decided. */
export const PermissionRequest = z.object({
  /** The agent's id for the tool call. */
  call: z.string(),
  /** SHA-256 of the whole request, before scrubbing. */
  digest: z.string(),
  form: z.enum(['command', 'diff', 'plan', 'host', 'other']),
  /** A one-line summary of the request, in plain text. */
  title: z.string(),
  /** The whole command, unified diff, plan or input, with control and bidirectional characters made visible. */
  body: LongText,
  /**
   * What the request could do if nothing confined it. `unknown` is a request that shows no danger, but is not wholly
   * understood or reaches a host or a folder outside the workspace. A `dangerous` one never has scopes.
   */
  risk: z.enum(['read', 'ordinary', 'unknown', 'dangerous']),
  /** What is at stake, as markdown in the user's language. */
  reason: z.string().optional(),
  /**
   * Set only if the agent runs in its sandbox. `inside` is work that the sandbox confines, or an edit in the workspace,
   * with nothing in it that needs a card. `leaves` asks to run a command outside the sandbox.
   */
  sandbox: z.enum(['inside', 'leaves']).optional(),
  /** Grants let the request through only if they cover all of these. Absent if no such grant can cover it. */
  scopes: z.array(Scope).min(1).optional(),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;
