import * as z from 'zod/v4';

const PlatformId = z.union([z.string().trim().min(1), z.int()]).transform(String);
const Url = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ''));

/** Who may use a channel, where, and for what. */
const access = {
  allowFrom: z.array(PlatformId).min(1),
  allowChats: z.array(PlatformId).default([]),
  modes: z.record(z.string(), z.enum(['assisted', 'read-only'])).default({}),
};
export type Access = z.infer<z.ZodObject<typeof access>>;

const Workspace = z.strictObject({
  slug: z.string().regex(/^[a-z0-9][\w-]{0,31}$/i),
  path: z.string().min(1),
  agent: z.string().default('claude-code'),
  projectSettings: z.boolean().default(false),
});
export type Workspace = z.infer<typeof Workspace>;

/** A section with `allowFrom` is a channel, served by `services/channel-<its key>`. */
const channels = {
  telegram: z
    .strictObject({
      ...access,
      botUsername: z.string().optional(),
      topics: z.boolean().default(true),
      apiRoot: Url.default('https://api.telegram.org'),
    })
    .optional(),
};

export const Config = z.strictObject({
  version: z.literal(1).default(1),
  language: z.enum(['en', 'id']).default('en'),
  workspaces: z.array(Workspace).min(1),
  ...channels,
  proxy: z.url({ protocol: /^(https?|socks[45]?h?)$/ }).optional(),
  memory: z
    .strictObject({
      provider: z.enum(['local', 'titen', 'none']).default('local'),
      endpoint: Url.default('http://127.0.0.1:8787'),
    })
    .prefault({}),
  /** The program and its arguments. `{file}` stands for the recording, and the transcript is what it prints. */
  voice: z.strictObject({ command: z.array(z.string()).min(1) }).optional(),
  limits: z
    .strictObject({
      messagesPerMinute: z.int().positive().default(20),
      runMinutes: z.number().positive().default(30),
      cardMinutes: z.number().positive().default(10),
    })
    .prefault({}),
});
export type Config = z.infer<typeof Config>;

/** Whoever has the terminal has the machine, so its one user is always allowed. */
export const TERMINAL_USER = 'local';

/** The access rules of every channel that the config turns on, by the name of its peer on the wire. */
export function accessByChannel(config: Config) {
  const found = new Map<string, Access>([
    ['channel-terminal', { allowFrom: [TERMINAL_USER], allowChats: [], modes: {} }],
  ]);
  for (const name of Object.keys(channels) as (keyof typeof channels)[]) {
    if (config[name]) found.set(`channel-${name}`, config[name]);
  }
  return found;
}
