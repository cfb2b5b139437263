// A preset's `acp.setup` section: where the user and a repository keep what they have set up for the agent.
import * as z from 'zod/v4';
import { FileList } from './cli-route.ts';

const KeyPath = z.array(z.string()).min(1);

export const SetupSection = z.strictObject({
  /** Candidates for the user's settings file. The first that starts with `~/` or with a set `$VARIABLE/` is used. */
  userFiles: FileList,
  /** The repository's settings files. Their `hooks` and helpers need a grant. */
  projectFiles: FileList,
  /** The repository's file that lists `mcpServers`. */
  serverFile: z.string(),
  /** The keys of a settings file whose value is a command that the agent runs. */
  helpers: z.array(z.string()),
  /** The variable through which a hook finds the workspace. */
  folderVariable: z.string(),
  /** The variable through which a skill finds its own folder. */
  skillVariable: z.string(),
  /** The tool with which the model loads a skill. Its input is `skill` and `args`. */
  skillTool: z.string().optional(),
  /** The repository's folder that holds `skills`, `commands` and `agents`. */
  textFolder: z.string(),
  /** The frontmatter keys that are kept in those files. None may run code or change which calls need approval. */
  frontmatter: z.array(z.string()),
  /** Where the plugins, MCP servers and helper commands go in the session's `_meta` field, as key paths. */
  meta: z.strictObject({ plugins: KeyPath, servers: KeyPath, helpers: KeyPath }),
});
export type SetupSection = z.infer<typeof SetupSection>;
