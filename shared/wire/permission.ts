// An agent's request for permission, as the runner describes it to the gateway.
import * as z from 'zod/v4';
import { LongText } from './values.ts';

/** One thing that a permission request needs and a grant can allow, such as running `npm test` or reaching a host. */
export const Scope = z.object({
  kind: z.enum(['edits', 'command', 'exact', 'host', 'tool', 'folder']),
  /**
   * What the scope names, by `kind`. `command`: a prefix, such as `gh pr view`. `exact`: a hash of the whole command
   * and its folder. `host` and `tool`: the name. `folder`: the real path of a folder to read. `edits`: empty.
   */
  value: z.string(),
  /** Whether a lasting grant may cover this scope. If not, the scope can be granted only for one task. */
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
   * How risky the request would be without a sandbox. `unknown` means that no danger was found, but the request is not
   * fully understood, or reaches a host or a folder outside the workspace. A `dangerous` request never has scopes.
   */
  risk: z.enum(['read', 'ordinary', 'unknown', 'dangerous']),
  /** The agent's own reason for the request, as one line of plain text. */
  agentReason: z.string().optional(),
  /** Why the request is risky, as markdown in the user's language. */
  reason: z.string().optional(),
  /**
   * How the request relates to the agent's sandbox, if one is in use. `inside`: confined work, or an edit in the
   * workspace, with no other reason for a card. `leaves`: a command that would run outside the sandbox.
   */
  sandbox: z.enum(['inside', 'leaves']).optional(),
  /**
   * The request needs no card if grants cover every one of these scopes. Absent if the request cannot be described by
   * scopes.
   */
  scopes: z.array(Scope).min(1).optional(),
});
export type PermissionRequest = z.infer<typeof PermissionRequest>;
