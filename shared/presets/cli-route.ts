// A preset's `cli` route: how to run an agent once for each turn, and how to read what it prints.
import * as z from 'zod/v4';

/** An argument or a variable's value. A map is passed as JSON. */
const Word = z.union([z.string(), z.record(z.string(), z.unknown())], { error: 'expected a string or a map' });
export const Words = z.array(Word);
export const Env = z.record(z.string(), Word);
export const Files = z.array(z.string().min(1));
/** Keys with dots between, such as `message.content.*.text`. `*` stands for every item of a list. */
const Path = z.string().regex(/^[^.]+(\.[^.]+)*$/, 'expected keys with dots between, such as item.text');

/** Says which fields to take from a JSON value that the agent printed. Every rule that matches applies. */
const Rule = z.strictObject({
  /** The rule matches if these paths have these values. `null` also matches a path that is absent. */
  when: z.record(Path, z.union([z.string(), z.number(), z.boolean(), z.null()])).default({}),
  /** The agent's id for the session. */
  session: Path.optional(),
  /** A whole message. */
  text: Path.optional(),
  /** A piece of a message. */
  chunk: Path.optional(),
  /** The answer, used only if no `text` or `chunk` came. */
  answer: Path.optional(),
  /** The title of a tool call. */
  tool: Path.optional(),
  /** Why the turn failed. */
  error: Path.optional(),
});
export type Rule = z.infer<typeof Rule>;

export const Cli = z
  .strictObject({
    command: z.string().min(1),
    /**
     * The arguments are the same on every turn, so that no sandbox flag is lost on resume. The prompt goes to standard
     * input, unless an argument holds `{promptFile}` or `{prompt}`.
     */
    args: Words.default([]),
    /** The arguments that resume `{session}`. They replace `{resume}` in `args`, or else are added at the end. */
    resume: z.array(z.string()).optional(),
    env: Env.default({}),
    /**
     * For a workspace that sets `projectSettings: true`: these `args` replace the route's, and this `env` is merged in.
     */
    projectSettings: z.strictObject({ args: Words.optional(), env: Env.optional() }).optional(),
    /** With these arguments the agent can neither write nor run commands, so it needs nobody's consent. */
    readOnly: z.boolean().default(false),
    /** The instruction files whose `@` imports the agent sends to the model without asking. */
    importsFrom: Files.default([]),
    /** The agent reads `@word` as any file with that word in its name, so every `@` may name a file. */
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
