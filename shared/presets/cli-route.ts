// A preset's `cli` route: how to run an agent once for each turn, and how to read what it prints.
import * as z from 'zod/v4';

/** A command-line argument, or the value of an environment variable. A YAML map is passed as a JSON string. */
const StringOrJsonMap = z.union([z.string(), z.record(z.string(), z.unknown())], {
  error: 'expected a string or a map',
});
export const ArgumentList = z.array(StringOrJsonMap);
export const Env = z.record(z.string(), StringOrJsonMap);
export const FileList = z.array(z.string().min(1));
/** A path into a JSON value, such as `message.content.*.text`. `*` stands for every item of a list. */
const DottedPath = z.string().regex(/^[^.]+(\.[^.]+)*$/, 'expected keys with dots between, such as item.text');

/** Says which fields to take from a JSON value that the agent printed. Every rule that matches applies. */
const Rule = z.strictObject({
  /** The rule matches if these paths have these values. `null` also matches a path that is absent. */
  when: z.record(DottedPath, z.union([z.string(), z.number(), z.boolean(), z.null()])).default({}),
  /** The path to the agent's own id for the session. */
  session: DottedPath.optional(),
  /** The path to the text of a complete message. */
  text: DottedPath.optional(),
  /** The path to a streamed fragment of a message. */
  chunk: DottedPath.optional(),
  /** The path to the final answer. It is used only if the agent printed no `text` or `chunk`. */
  answer: DottedPath.optional(),
  /** The path to the title of a tool call. */
  tool: DottedPath.optional(),
  /** The path to the error message of a failed turn. */
  error: DottedPath.optional(),
});
export type Rule = z.infer<typeof Rule>;

export const Cli = z
  .strictObject({
    command: z.string().min(1),
    /**
     * The arguments are the same on every turn, so that no sandbox flag is lost on resume. The prompt goes to standard
     * input, unless an argument holds `{promptFile}` or `{prompt}`.
     */
    args: ArgumentList.default([]),
    /**
     * The arguments that resume a session, with `{session}` for its id. They replace `{resume}` in `args`, or are
     * appended if `args` has no such placeholder.
     */
    resume: z.array(z.string()).optional(),
    env: Env.default({}),
    /**
     * Overrides for workspaces that set `projectSettings: true`. `args` replaces the route's arguments, and `env` is
     * merged into its environment.
     */
    projectSettings: z.strictObject({ args: ArgumentList.optional(), env: Env.optional() }).optional(),
    /** Whether `args` stop the agent from writing files and running commands. If so, it can run without consent. */
    readOnly: z.boolean().default(false),
    /**
     * Instruction files, such as GEMINI.md, in which `@path` makes the agent send that file to the model without
     * asking.
     */
    importsFrom: FileList.default([]),
    /**
     * Whether the agent expands `@word` in a prompt to any file whose name contains that word, not only to an exact
     * path.
     */
    guessesMentions: z.boolean().default(false),
    /**
     * Whether the agent can read credential files. It is true by default, since this route shows no card before a read.
     */
    readsCredentials: z.boolean().default(true),
    output: z.enum(['text', 'json', 'jsonl']).default('text'),
    read: z.array(Rule).default([]),
  })
  .refine(({ output, read }) => output === 'text' || read.some((rule) => rule.text ?? rule.chunk ?? rule.answer), {
    path: ['read'],
    error: 'expected a rule with text, chunk or answer, which says where the answer is',
  });
