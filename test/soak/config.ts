// The gateway's config, and what the lead changes in it.
import { stringify } from 'yaml';
import type { Platform } from './platforms/platform.ts';
import { GRANTABLE, GUARDED_WORKSPACE, SANDBOXED_WORKSPACES } from './record.ts';

export interface Edit {
  /** Makes each edit differ from the one before. */
  serial: number;
  grantedIn: string[];
  /** A change of this restarts Telegram's channel. */
  hasSpareGroup: boolean;
}

interface Layout {
  platforms: Platform[];
  folders: [slug: string, path: string][];
  machines: [name: string, slugs: string[]][];
}

export const FIRST_EDIT: Edit = { serial: 0, grantedIn: ['docs', 'api'], hasSpareGroup: false };

/** A zone in which the day has just begun, since midnight would end a pause at the cost limit. Its sign is reversed. */
const hour = new Date().getUTCHours();
const TIME_ZONE = hour > 12 ? `Etc/GMT-${24 - hour}` : `Etc/GMT+${hour}`;

export const agentSettingsOf = (slug: string) =>
  SANDBOXED_WORKSPACES.includes(slug) ? { agent: 'boxed', sandbox: true } : { agent: 'scripted' };

export function configText({ platforms, folders, machines }: Layout, { serial, grantedIn, hasSpareGroup }: Edit) {
  const rightsIn = (slug: string) => ({
    escalateTo: ['lead'],
    allow: { commands: grantedIn.includes(slug) ? [GRANTABLE.inConfig] : [] },
    ...(slug === GUARDED_WORKSPACE && { secondApproval: ['reviewer'] }),
  });
  const rightsBySlug = (slugs: string[]) => Object.fromEntries(slugs.map((slug) => [slug, rightsIn(slug)]));
  const channels = Object.fromEntries(platforms.map(({ name, config }) => [name, config]));
  return stringify({
    timeZone: TIME_ZONE,
    workspaces: folders.map(([slug, path]) => ({ slug, path, ...agentSettingsOf(slug), ...rightsIn(slug) })),
    machines: Object.fromEntries(machines.map(([name, slugs]) => [name, rightsBySlug(slugs)])),
    people: platforms.flatMap(({ people }) => people ?? []),
    ...channels,
    telegram: { ...channels.telegram, allowChats: hasSpareGroup ? ['-1002000000001'] : [] },
    limits: { messagesPerMinute: 1000, runMinutes: 30 + serial },
  });
}
