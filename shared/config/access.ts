// What a channel's access settings mean. The gateway decides by these rules, and the dashboard lists by them.
import type { Access } from './manifest.ts';

/** The operator is the first id in `allowFrom`. */
export const operatorIn = (access: Access | undefined) => access?.allowFrom[0] ?? '';

/** The ids of the rooms that the operator `confirmed`, then of those that the config lists. */
export function acceptedRoomsIn(access: Access | undefined, confirmed: string[]) {
  const ids = new Set([...confirmed, ...(access?.allowChats ?? [])]);
  // `allowChats` may also list direct chats, which have their person's id.
  return [...ids].filter((id) => !access?.allowFrom.includes(id));
}
