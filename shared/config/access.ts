// Interprets a channel's access settings. The gateway enforces these rules and the dashboard displays them.
import type { Access } from './manifest.ts';
import { idsServedOn, TERMINAL_ACCOUNT } from './people.ts';
import type { Config } from './schema.ts';

/**
 * The access rules of every channel that the config turns on, by the name of its peer on the wire. Each `allowFrom`
 * here has every id that the channel serves, also those from `people`.
 */
export function accessByChannel(config: Config) {
  const accessByPeer = new Map<string, Required<Access>>([
    [TERMINAL_ACCOUNT.channel, { allowFrom: [TERMINAL_ACCOUNT.id], allowChats: [], modes: {} }],
  ]);
  for (const [name, { allowChats = [], modes }] of Object.entries(config.channels))
    accessByPeer.set(`channel-${name}`, { allowFrom: idsServedOn(config, name), allowChats, modes });
  return accessByPeer;
}

/**
 * The ids of the rooms that the bot serves: those that the operator confirmed in chat, then those in `allowChats`.
 * `access` comes from `accessByChannel`.
 */
export function acceptedRoomsIn(access: Access | undefined, confirmedIds: string[]) {
  const ids = new Set([...confirmedIds, ...(access?.allowChats ?? [])]);
  // Older configs also list people in `allowChats`, by their user ids. Those ids name no room.
  return [...ids].filter((id) => !access?.allowFrom.includes(id));
}
