import { ROOM } from './fakes/telegram.ts';

/** Lets the listed Telegram group use every workspace, as if the operator had ticked them all. */
export function bindRoomToAll({ alter, workspaces }) {
  const rows = workspaces.map(({ slug }) => `('channel-telegram', '${ROOM}', '${slug}')`);
  alter(`INSERT OR IGNORE INTO roomWorkspaces (channel, chat, workspace) VALUES ${rows.join(', ')}`);
}
