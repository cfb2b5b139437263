// Interprets a channel's access settings. The gateway enforces these rules and the dashboard displays them.
import type { Access } from './manifest.ts';

/** The operator is the first id in `allowFrom`. */
export const operatorIn = (access: Access | undefined) => access?.allowFrom[0] ?? '';

/** The ids of the rooms that the bot serves: those that the operator confirmed in chat, then those in `allowChats`. */
export function acceptedRoomsIn(access: Access | undefined, confirmedIds: string[]) {
  const ids = new Set([...confirmedIds, ...(access?.allowChats ?? [])]);
  // `allowChats` may also list direct chats. A direct chat's id is its user's id, so drop the ids of known users.
  return [...ids].filter((id) => !access?.allowFrom.includes(id));
}
