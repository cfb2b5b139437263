// A preset's `cli` route: how to run an agent once for each turn, and how to read what it prints.
import * as z from 'zod/v4';

/** A command-line argument, or the value of an environment variable. A YAML map is passed as a JSON string. */
const StringOrJsonMap = z.union([z.string(), z.record(z.string(), z.unknown())], {
  error: 'expected a string or a map',
});
export const ArgumentList = z.array(StringOrJsonMap);
export const EnvironmentVariables = z.record(z.string(), StringOrJsonMap);
export const FileList = z.array(z.string().min(1));
/** A path into a JSON value, such as `message.content.*.text`. `*` stands for every item of a list. */
export const DottedPath = z.string().regex(/^[^.]+(\.[^.]+)*$/, 'expected keys with dots between, such as item.text');
export const Conditions = z.record(DottedPath, z.union([z.string(), z.number(), z.boolean(), z.null()])).default({});

/** A rule that says which fields to extract from a JSON value that the agent printed. */
const OutputRule = z.strictObject({
  /**
   * The condition for this rule: a map from JSON paths to the values that they must have. `null` also matches a path
   * that is absent.
   */
  when: Conditions,
  /** The JSON path to the agent's own id for the session. If no rule has one, Caraka makes up a UUID. */
  session: DottedPath.optional(),
  /** The JSON path to a complete message's text in the agent's output. */
  text: DottedPath.optional(),
  /** The JSON path to a streamed fragment of a message in the agent's output. */
  chunk: DottedPath.optional(),
  /** The JSON path to the final answer in the agent's output. Used only if no `text` or `chunk` was found. */
  answer: DottedPath.optional(),
  /** The JSON path to a tool call's title in the agent's output. */
  tool: DottedPath.optional(),
  /** The JSON path to a failed turn's error message. An exit code other than 0 also fails the turn. */
  error: DottedPath.optional(),
  /** The JSON path to the session's total cost so far, in US dollars. */
  costUsd: DottedPath.optional(),
});
export type OutputRule = z.infer<typeof OutputRule>;

export const CliRoute = z
  .strictObject({
    /** The program to run in the workspace. No shell reads it or its arguments. */
    command: z.string().min(1),
    /**
     * The command's arguments. First and resumed turns share them, so that a resumed turn keeps every sandbox flag.
     * `{inbox}` is the folder of the workspace's attachments. The prompt goes to standard input, unless an argument
     * holds `{promptFile}`, the path of a private file, or `{prompt}`. Other users of the machine can see arguments, so
     * avoid `{prompt}`. It gets a space before it if it could be read as a flag or a subcommand, and over 100 KB it
     * becomes a sentence that points to a file.
     */
    args: ArgumentList.default([]),
    /**
     * The arguments that resume a session, with `{session}` for its id. They replace `{resume}` in `args`, or are
     * appended if `args` has no such placeholder. Without them, each turn starts afresh.
     */
    resume: z.array(z.string()).optional(),
    /** Variables to add. `NO_COLOR` is always set. */
    env: EnvironmentVariables.default({}),
    /**
     * Overrides for workspaces that set `projectSettings: true`. `args` replaces the route's arguments, and `env` is
     * merged into its environment.
     */
    projectSettings: z.strictObject({ args: ArgumentList.optional(), env: EnvironmentVariables.optional() }).optional(),
    /** Whether `args` stop the agent from writing files and running commands. If so, it can run without consent. */
    readOnly: z.boolean().default(false),
    /**
     * Instruction files, such as GEMINI.md, in which `@path` makes the agent send that file to the model without
     * asking. On this route Caraka cannot check those of subfolders.
     */
    importsFrom: FileList.default([]),
    /**
     * Whether the agent expands `@word` in a prompt to any file whose name contains that word, not only to an exact
     * path.
     */
    guessesMentions: z.boolean().default(false),
    /**
     * Whether the agent can read credential files. Defaults to true, since on the CLI route nothing asks before a read.
     */
    readsCredentials: z.boolean().default(true),
    /**
     * What the command prints: plain text, one JSON value or a list of them, or a JSON value on each line. `text` and
     * `jsonl` stream. Lines that are not JSON are skipped, and a message of over 32 MB ends the turn.
     */
    output: z.enum(['text', 'json', 'jsonl']).default('text'),
    /**
     * Rules that say what to take from each JSON value. Every rule whose `when` fits is applied. A JSON path looks like
     * `message.content.*.text`, where `*` is every item of a list.
     */
    read: z.array(OutputRule).default([]),
  })
  .refine(({ output, read }) => output === 'text' || read.some((rule) => rule.text ?? rule.chunk ?? rule.answer), {
    path: ['read'],
    error: 'expected a rule with text, chunk or answer, which says where the answer is',
  });

/** The value of ACP's `_meta` field, which carries options that are specific to one agent. */
export const AcpMetaField = z.record(z.string(), z.unknown());
