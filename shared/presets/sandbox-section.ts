// The `acp.sandbox` section of a preset: how to turn on the agent's own sandbox, and what its requests look like.
import * as z from 'zod/v4';
import { AcpMetaField, EnvironmentVariables, FileList } from './cli-route.ts';

const NameList = z.array(z.string()).default([]);

const SettingsCopy = z.strictObject({
  /** Candidates for the user's settings folder. The first that starts with `~/` or with a set `$VARIABLE/` is used. */
  userFolder: FileList.min(1),
  /** The name of the user's settings file, inside `userFolder`. */
  userFile: z.string(),
  /** The name of the user's instruction file, inside `userFolder`. */
  userInstructions: z.string().optional(),
  /** The repository's settings files. They are read only in a workspace that sets `projectSettings: true`. */
  projectFiles: FileList.default([]),
  /**
   * The keys to copy from both the user's and the repository's files. No key may loosen the sandbox or name a program.
   */
  keep: NameList,
  /** The keys to copy from the user's file but never from the repository's, such as a sign-in command. */
  keepFromUser: NameList,
  /**
   * Environment variables to copy: `key` is the setting that holds them, and `keep` lists names (`*` is a wildcard).
   */
  variables: z.strictObject({ key: z.string(), keep: NameList }).optional(),
  /** Where the copied settings go in the ACP session's `_meta` field: `[a, b]` means `_meta.a.b`. */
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
  /**
   * The tool input fields that a sandboxed command may have. A call with any other field needs a card, because that
   * field might loosen the sandbox.
   */
  fields: z.array(z.string()).default(['command', 'description']),
  /** The input field with which a command asks to run outside the sandbox. */
  leaveField: z.string(),
  /**
   * The tool input fields that mark a background command. They are used where running commands cannot be seen, as on
   * macOS.
   */
  backgroundFields: NameList,
  /** The tool with which the sandbox asks to reach a host, and the input field that names the host. */
  hostRequest: z.strictObject({ tool: z.string(), field: z.string() }).optional(),
  /** The name of an environment variable that the agent sets only for commands inside the sandbox. */
  insideVariable: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')
    .optional(),
  /** The paths in the workspace at which the agent itself makes empty stand-ins while a command runs. */
  standIns: FileList.default([]),
  /** Where the agent's settings files are, and which dotted keys to copy from them while the sandbox is on. */
  settings: SettingsCopy.optional(),
  /** Tells the model how the sandbox works. It is sent with the workspace's instructions. */
  note: z.string().optional(),
  /**
   * Merged into `acp.env` while the sandbox is on. Here and in `meta`, `{writable}`, `{readOnly}`, `{readable}`,
   * `{hidden}` and `{secretVariable}` are lists, and `{temp}`, `{userFolder}` and `{setupScript}` are paths. The agent
   * must source that script before each command.
   */
  env: EnvironmentVariables.optional(),
  /** Merged into `acp.meta` while the sandbox is on. */
  meta: AcpMetaField.optional(),
  /** More `meta` for the session, merged in only if Caraka runs as root. */
  asRoot: z.strictObject({ meta: AcpMetaField }).optional(),
});
export type SandboxSection = z.infer<typeof SandboxSection>;
