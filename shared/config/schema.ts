// The schema of config.yaml. The comment on each setting is written for users: docs/reference/config.md is generated
// from these comments.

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
  /**
   * The name that `@slug` picks in the chat: up to 32 letters, digits, `-` or `_`. No two may differ only in case.
   */
  slug: z.string().regex(/^[a-zA-Z0-9][\w-]{0,31}$/, rule('slug')),
  /** The folder that the agent works in. `~` is your home folder, and a relative path starts at `CARAKA_HOME`. */
  path: z.string().min(1),
  /** The id of the agent's preset. See docs/agents.md. */
  agent: PresetId.default(DEFAULT_AGENT),
  /** Forces one route, ACP or CLI, instead of trying ACP first and falling back to the CLI. */
  driver: z.enum(['acp', 'cli']).optional(),
  /** Lets the agent load the repository's own settings, which can run commands without asking. */
  projectSettings: z.boolean().default(false),
  /**
   * Whether the agent runs its commands in its sandbox. Without this key the sandbox is off, and the chat offers it
   * once. See docs/sandbox.md.
   */
  sandbox: z.boolean().optional(),
  /** Grants that last until the operator ends them. See docs/approvals.md. */
  allow: LastingGrants.optional(),
  /**
   * Files and folders that git ignores, such as `.env`, to copy into each fork. Write them as git's globs. They may
   * match up to 100,000 files and 2 GB, and a link is copied as a link.
   */
  copyToForks: z.array(z.string().min(1)).optional(),
  /** Names from `people`. One of them must also allow each high-stakes request. See docs/teams.md. */
  secondApproval: z.array(PersonName).min(1).optional(),
  /** Names from `people`. They are sent a card that its own person has not answered. */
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
  /** The name on cards and in the audit log: up to 32 letters, digits, dots, `-` or `_`. */
  name: PersonName,
  /** What the person may do. See docs/teams.md. */
  role: z.enum(ROLES),
  /** The slugs of the only workspaces that the person may see and use. Without this key they may use all. */
  workspaces: z.array(z.string()).min(1).optional(),
  /** The person must make each high-stakes decision on this channel and on one other. */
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
export const REVIEW_PORT = 7720;

export const Port = z.int().min(1).max(65535);

/** The review page's address. It always ends in a slash, so that the page's relative addresses keep a path prefix. */
const ReviewUrl = z
  .url({ protocol: /^https$/, abort: true, ...rule('reviewUrl') })
  .regex(/^https:\/\/[^/\\@?#]+(\/[^?#]*)?$/i, { abort: true, ...rule('reviewUrl') })
  .overwrite((url) => (URL.canParse(url) ? new URL(url).href.replace(/\/*$/, '/') : url));

export const Review = z.strictObject({ url: ReviewUrl, port: Port.default(REVIEW_PORT) });

/** All settings other than the channels' sections. */
export const GeneralSettings = z.strictObject({
  /** The version of this file's format. */
  version: z.literal(1).default(1),
  /** The language of everything that Caraka says, English or Indonesian. It is never guessed from a message. */
  language: z.enum(['en', 'id']).default('en'),
  /** The time zone of schedules and of the daily limits, such as `Asia/Jakarta`. The default is the machine's own. */
  timeZone: z.string().refine(isTimeZone, rule('timeZone')).optional(),
  /**
   * Makes this a joined machine, which runs only agents. `ssh` is the gateway's machine as ssh names it, and `machine`
   * is this machine's name there. `caraka join` writes both. Channels, `people`, `machines`, `dashboard` and a
   * workspace's rights are then errors, because they belong on the gateway. See docs/machines.md.
   */
  gateway: GatewayAddress.optional(),
  /**
   * The folders that agents work in. The config needs this list, or else `workspace`. A gateway whose workspaces are
   * all on other machines has `workspaces: []`.
   */
  workspaces: Workspaces,
  /**
   * The rights in the workspaces of joined machines, by machine and then by slug. Each workspace takes `allow`,
   * `secondApproval` and `escalateTo`.
   */
  machines: z.record(MachineName, z.record(Workspace.shape.slug, MachineWorkspaceRights)).optional(),
  /**
   * The folders, such as `[~/dev]`, in which `/ws add` looks for git repositories. It looks four levels deep, and skips
   * symlinks, hidden folders and the inside of a repository.
   */
  projectRoots: z.array(z.string().min(1)).optional(),
  /**
   * An `http://`, `https://` or `socks5://` proxy for all traffic with the chat platforms. Without this key
   * `HTTPS_PROXY` applies, except to loopback and to the hosts in `NO_PROXY`.
   */
  proxy: z.url({ protocol: /^(https?|socks(4a?|5h?)?)$/, ...rule('proxy') }).optional(),
  /** Hides Caraka from its agents and confines its channels, where bubblewrap works. See docs/containment.md. */
  containment: z.boolean().default(true),
  memory: z
    .strictObject({
      /** Where notes are searched: in Caraka's own database, on a Titen server, or nowhere. See docs/memory.md. */
      provider: z.enum(['local', 'titen', 'none']).default('local'),
      /** The address of the Titen server. */
      endpoint: Url.default('http://127.0.0.1:8787'),
    })
    .prefault({}),
  /**
   * `command` is the program that transcribes a voice note and its arguments, as a list. It must print the transcript.
   * `{file}` stands for the recording's path, which has no extension, and without `{file}` the path is added at the
   * end. The command runs with no shell and no `CARAKA_` variable, for at most 5 minutes.
   */
  voice: z.strictObject({ command: z.array(z.string()).min(1) }).optional(),
  /**
   * With this section, even an empty one, the dashboard starts with the other services. It listens on this port of
   * 127.0.0.1.
   */
  dashboard: z
    .preprocess((section) => section ?? {}, z.strictObject({ port: Port.default(DASHBOARD_PORT) }))
    .optional(),
  /**
   * Turns the review page on. It listens on `port` of 127.0.0.1, and `url` is the HTTPS address that leads there from
   * your phone. `caraka init review` writes both. See docs/review.md.
   */
  review: Review.optional(),
  limits: z
    .strictObject({
      /**
       * How many messages one person may send in a minute. Up to 100 more wait their turn. `/stop`, `/lock` and taps
       * never wait.
       */
      messagesPerMinute: z.int().positive().default(20),
      /** A task that runs longer is paused, and offers Continue. Waits for a person do not count. At most a week. */
      runMinutes: TimeLimitMinutes.default(30),
      /** How long a card waits for a decision before its task is paused. At most a week. */
      cardMinutes: TimeLimitMinutes.default(10),
      /** How many forks each workspace may have open. */
      forks: z.int().positive().default(4),
      /** All work pauses at this cost in a day, in the currency that agents report. See docs/budget.md. */
      dailyCost: z.number().positive().default(100),
      /**
       * Schedules are skipped after this many runs in a day. The default is enough for one that runs every five
       * minutes.
       */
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
