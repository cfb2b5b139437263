// The schema of config.yaml. docs/config.md describes each setting, and a test checks that the two agree.

import * as z from 'zod/v4';
import { LastingGrants } from './allow.ts';
import { rule } from './hints.ts';
import type { ChannelManifest, ChannelSettings } from './manifest.ts';
import { ROLES } from './rights.ts';

export const Url = z.url({ protocol: /^https?$/, ...rule('url') }).overwrite((url) => url.replace(/\/+$/, ''));
/** A time limit in minutes. It is capped at a week, since a much longer setTimeout overflows and fires at once. */
const TimeLimitMinutes = z.number().positive().max(10_080);
export const PresetId = z.string().regex(/^[a-zA-Z0-9][\w.-]{0,39}$/, rule('preset'));

export const DEFAULT_AGENT = 'claude-code';

const PersonName = z
  .string()
  .normalize()
  .regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,31}$/u, rule('personName'));

export const Workspace = z.strictObject({
  slug: z.string().regex(/^[a-zA-Z0-9][\w-]{0,31}$/, rule('slug')),
  path: z.string().min(1),
  agent: PresetId.default(DEFAULT_AGENT),
  /** Forces one route, ACP or CLI, instead of trying ACP first and falling back to the CLI. */
  driver: z.enum(['acp', 'cli']).optional(),
  projectSettings: z.boolean().default(false),
  /** Whether the agent runs commands in its sandbox. Unset until the user has chosen. */
  sandbox: z.boolean().optional(),
  allow: LastingGrants.optional(),
  /** Files and folders that git ignores, such as `.env`, to copy into each fork. */
  copyToForks: z.array(z.string().min(1)).optional(),
  /** The people of whom one must also allow a high-stakes request. */
  secondApproval: z.array(PersonName).min(1).optional(),
  /** The people who are sent a card that its own person has not answered. */
  escalateTo: z.array(PersonName).optional(),
});
export interface Workspace extends z.infer<typeof Workspace> {
  /** The joined machine that announced the workspace. Its `path` then starts with that name and a colon. */
  machine?: string;
}

const Workspaces = z.array(Workspace).superRefine((workspaces, context) => {
  // Phone keyboards add capitals, so two slugs must not differ only in case.
  const seenSlugs = new Set<string>();
  for (const [index, { slug }] of workspaces.entries()) {
    if (seenSlugs.has(slug.toLowerCase()))
      context.addIssue({ code: 'custom', path: [index, 'slug'], message: rule('duplicateSlug').error });
    seenSlugs.add(slug.toLowerCase());
  }
});

export const MachineName = z.string().regex(/^[a-z0-9][a-z0-9-]{0,23}$/, rule('machineName'));

/** What `ssh` takes as its destination. It cannot start with a dash, so it is never read as an option. */
export const SshDestination = z.string().regex(/^[\w[][\w.@:/%+[\]-]{0,254}$/, rule('sshDestination'));

const GatewayAddress = z.strictObject({ ssh: SshDestination, machine: MachineName });
export type GatewayAddress = z.infer<typeof GatewayAddress>;

/** The rights in a joined machine's workspace. They are set on the gateway, so that the machine cannot change them. */
const MachineWorkspaceRights = z.preprocess(
  (section) => section ?? {},
  Workspace.pick({ allow: true, secondApproval: true, escalateTo: true }),
);

/** The settings of an entry of `people`. In the file, the entry also has the person's id under each channel's name. */
export const PersonSettings = z.strictObject({
  name: PersonName,
  role: z.enum(ROLES),
  workspaces: z.array(z.string()).min(1).optional(),
  confirmOn: z.string().optional(),
});

export interface PersonEntry extends z.infer<typeof PersonSettings> {
  /** The person's id on each channel, by the channel's name. */
  ids: Record<string, string>;
}

function isTimeZone(timeZone: string) {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const DASHBOARD_PORT = 7718;

/** All settings other than the channels' sections. */
export const GeneralSettings = z.strictObject({
  version: z.literal(1).default(1),
  language: z.enum(['en', 'id']).default('en'),
  /** The time zone of schedules and of the daily limits. The default is the machine's own. */
  timeZone: z.string().refine(isTimeZone, rule('timeZone')).optional(),
  /** Makes this a joined machine, which runs only agents: how ssh reaches the gateway, and this machine's name there. */
  gateway: GatewayAddress.optional(),
  workspaces: Workspaces,
  /** The rights in the workspaces of joined machines, by machine and then by slug. */
  machines: z.record(MachineName, z.record(Workspace.shape.slug, MachineWorkspaceRights)).optional(),
  /** The folders in which `/ws add` looks for repositories. */
  projectRoots: z.array(z.string().min(1)).optional(),
  proxy: z.url({ protocol: /^(https?|socks(4a?|5h?)?)$/, ...rule('proxy') }).optional(),
  containment: z.boolean().default(true),
  memory: z
    .strictObject({
      provider: z.enum(['local', 'titen', 'none']).default('local'),
      endpoint: Url.default('http://127.0.0.1:8787'),
    })
    .prefault({}),
  /**
   * The speech-to-text command for voice notes. `{file}` is replaced by the recording's path, and the command must
   * print the transcript.
   */
  voice: z.strictObject({ command: z.array(z.string()).min(1) }).optional(),
  /** If the config has a `dashboard` section, even an empty one, the dashboard starts with the other services. */
  dashboard: z
    .preprocess((section) => section ?? {}, z.strictObject({ port: z.int().min(1).max(65535).default(DASHBOARD_PORT) }))
    .optional(),
  limits: z
    .strictObject({
      messagesPerMinute: z.int().positive().default(20),
      runMinutes: TimeLimitMinutes.default(30),
      cardMinutes: TimeLimitMinutes.default(10),
      forks: z.int().positive().default(4),
      /** The most that agents may cost in a day, in the currency that they report. */
      dailyCost: z.number().positive().default(100),
      /** The most scheduled runs in a day. The default is enough for a schedule that runs every five minutes. */
      dailyScheduledRuns: z.int().positive().default(300),
    })
    .prefault({}),
});

export interface Config extends z.infer<typeof GeneralSettings> {
  workspaces: Workspace[];
  /** The sections of the channels that are turned on, by name. */
  channels: Record<string, ChannelSettings>;
  people?: PersonEntry[];
}

/** The channel's section, if the config has one. */
export const settingsOf = <Manifest extends ChannelManifest>(config: Config, { name }: Manifest) =>
  // The cast is safe, since the channel's config section was validated with this manifest's `settings` schema.
  config.channels[name] as z.infer<Manifest['settings']> | undefined;

/**
 * The id of the terminal channel's only user. This user is always allowed, since anyone with terminal access already
 * controls the machine.
 */
export const TERMINAL_USER = 'local';
