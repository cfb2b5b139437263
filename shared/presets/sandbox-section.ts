// The `acp.sandbox` section of a preset: how to turn on the agent's own sandbox, and what its requests look like.
import * as z from 'zod/v4';
import { EnvironmentVariables, FileList } from './cli-route.ts';

const Meta = z.record(z.string(), z.unknown());
const NameList = z.array(z.string()).default([]);

/** Where the agent's settings are, and which of them it keeps in the sandbox. Keys are dotted paths. */
const SettingsCopy = z.strictObject({
  /** Where the user's own files may be. The first that starts with `~/`, or with a `$VARIABLE/` that is set, counts. */
  userFolder: FileList.min(1),
  /** The user's settings file and instruction file, inside that folder. */
  userFile: z.string(),
  userInstructions: z.string().optional(),
  /** The repository's settings files. They are read only in a workspace that sets `projectSettings: true`. */
  projectFiles: FileList.default([]),
  /** The keys to copy from any of these files. None may widen the sandbox or name a program. */
  keep: NameList,
  /** The keys to copy only from the user's file, such as a command that signs in. */
  keepFromUser: NameList,
  /** The key of the user's environment variables, and the names that the agent keeps. `*` is a wildcard. */
  variables: z.strictObject({ key: z.string(), keep: NameList }).optional(),
  /** The key path in the session's `_meta` field at which the copy goes. */
  meta: z.array(z.string()).min(1),
});
export type SettingsCopy = z.infer<typeof SettingsCopy>;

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
  /** The input fields that mark a command which goes on in the background. */
  backgroundFields: NameList,
  /** The tool with which the sandbox asks to reach a host, and the input field that names the host. */
  hostRequest: z.strictObject({ tool: z.string(), field: z.string() }).optional(),
  /** A variable that is set only for a command inside the sandbox. */
  insideVariable: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')
    .optional(),
  /** The paths in the workspace at which the agent itself makes empty stand-ins while a command runs. */
  standIns: FileList.default([]),
  settings: SettingsCopy.optional(),
  /** Tells the model how the sandbox works. It is sent with the workspace's instructions. */
  note: z.string().optional(),
  /** Merged into the route's `env` and `meta` while the sandbox is on. */
  env: EnvironmentVariables.optional(),
  meta: Meta.optional(),
  /** Merged in too if Caraka runs as root. */
  asRoot: z.strictObject({ meta: Meta }).optional(),
});
export type SandboxSection = z.infer<typeof SandboxSection>;
