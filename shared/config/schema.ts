// Every setting. docs/config.md describes each one, and a test keeps the two in step.
import * as z from 'zod/v4';
import type { Rule } from './texts.ts';

/** The error for a broken rule is the name of the text that says how to meet it. */
export const rule = (name: Rule) => ({ error: name });

// Ids are text, so that one typed as a number reaches its pattern with every character that was typed.
const id = (pattern: RegExp, name: Rule) => z.string().trim().regex(pattern, rule(name));
const TelegramUser = id(/^[1-9]\d*$/, 'telegramUser');
const TelegramChat = id(/^-?[1-9]\d*$/, 'telegramChat');
const DiscordId = id(/^[1-9]\d*$/, 'discordId');
/** "+62 812-3456-789" is the same number as 628123456789. A national 0812… is not, and is refused. */
const Phone = id(/^\+?[1-9][\d ()-]{4,24}$/, 'phone')
  .refine((phone) => !phone.includes('(0'), rule('phone'))
  .overwrite((phone) => phone.replace(/\D/g, ''));

export const Url = z.url({ protocol: /^https?$/, ...rule('url') }).overwrite((url) => url.replace(/\/+$/, ''));
/** Up to a week: a timer that is set much further off fires at once. */
const Minutes = z.number().positive().max(10_080);
export const PresetId = z.string().regex(/^[a-zA-Z0-9][\w.-]{0,39}$/, rule('preset'));

/** Who may use a channel, and for what. */
const access = (sender: z.ZodString, chat: z.ZodString) => ({
  allowFrom: z.array(sender).min(1, rule('senders')),
  modes: z.record(chat, z.enum(['assisted', 'read-only'])).default({}),
});
type Access = z.infer<z.ZodObject<ReturnType<typeof access>>> & { allowChats: string[] };

export const Workspace = z.strictObject({
  slug: z.string().regex(/^[a-zA-Z0-9][\w-]{0,31}$/, rule('slug')),
  path: z.string().min(1),
  agent: PresetId.default('claude-code'),
  /** Forces one of the preset's routes. */
  driver: z.enum(['acp', 'cli']).optional(),
  projectSettings: z.boolean().default(false),
});
export type Workspace = z.infer<typeof Workspace>;

const Workspaces = z
  .array(Workspace)
  .min(1, rule('workspaces'))
  .superRefine((workspaces, context) => {
    // A phone capitalises as it pleases, so @Shop and @shop cannot be two places.
    const seen = new Set<string>();
    for (const [index, { slug }] of workspaces.entries()) {
      if (seen.has(slug.toLowerCase()))
        context.addIssue({ code: 'custom', path: [index, 'slug'], message: 'duplicateSlug' satisfies Rule });
      seen.add(slug.toLowerCase());
    }
  });

/** A section with `allowFrom` is a channel, served by `services/channel-<its key>`. */
export const channels = {
  telegram: z
    .strictObject({
      ...access(TelegramUser, TelegramChat),
      allowChats: z.array(TelegramChat).default([]),
      botUsername: z
        .string()
        .overwrite((name) => name.replace(/^@/, ''))
        .optional(),
      topics: z.boolean().default(true),
      richMessages: z.boolean().default(true),
      apiRoot: Url.default('https://api.telegram.org'),
    })
    .optional(),
  discord: z
    .strictObject({
      ...access(DiscordId, DiscordId),
      allowChats: z.array(DiscordId).default([]),
      appId: DiscordId,
      threads: z.boolean().default(true),
      apiRoot: Url.default('https://discord.com/api'),
    })
    .optional(),
  whatsapp: z
    .strictObject({
      ...access(Phone, Phone),
      provider: z.enum(['cloud-api', 'baileys']),
      phoneNumberId: id(/^\d+$/, 'digits').optional(),
      acknowledgeRisk: z.boolean().default(false),
      webhook: z
        .strictObject({
          port: z.int().min(1).max(65535).default(7719),
          path: z.string().startsWith('/', rule('urlPath')).default('/whatsapp'),
          /** The one way to listen elsewhere than on 127.0.0.1. */
          exposeOn: z.union([z.ipv4(), z.ipv6()], rule('ipAddress')).optional(),
        })
        .prefault({}),
      apiRoot: Url.default('https://graph.facebook.com'),
    })
    .optional(),
};
export type ChannelName = keyof typeof channels;

function isTimeZone(timeZone: string) {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const DASHBOARD_PORT = 7718;

export const Config = z.strictObject({
  version: z.literal(1).default(1),
  language: z.enum(['en', 'id']).default('en'),
  /** For schedules. Without it, the machine's own. */
  timeZone: z.string().refine(isTimeZone, rule('timeZone')).optional(),
  workspaces: Workspaces,
  ...channels,
  proxy: z.url({ protocol: /^(https?|socks(4a?|5h?)?)$/, ...rule('proxy') }).optional(),
  containment: z.boolean().default(true),
  memory: z
    .strictObject({
      provider: z.enum(['local', 'titen', 'none']).default('local'),
      endpoint: Url.default('http://127.0.0.1:8787'),
    })
    .prefault({}),
  /** The program and its arguments. `{file}` stands for the recording, and the transcript is what it prints. */
  voice: z.strictObject({ command: z.array(z.string()).min(1) }).optional(),
  /** With this section, even an empty one, the dashboard runs with the other services. */
  dashboard: z
    .preprocess((section) => section ?? {}, z.strictObject({ port: z.int().min(1).max(65535).default(DASHBOARD_PORT) }))
    .optional(),
  limits: z
    .strictObject({
      messagesPerMinute: z.int().positive().default(20),
      runMinutes: Minutes.default(30),
      cardMinutes: Minutes.default(10),
      forks: z.int().positive().default(4),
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
  for (const name of Object.keys(channels) as ChannelName[]) {
    if (config[name]) found.set(`channel-${name}`, { allowChats: [], ...config[name] });
  }
  return found;
}
