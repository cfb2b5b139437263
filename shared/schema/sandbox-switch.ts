// The config sets a workspace's sandbox, and so does a switch in the chat: the later of the two wins. The gateway, the
// dashboard and `caraka doctor` all ask here, so they cannot disagree.
import type { Workspace } from '../config/schema.ts';
import type { Row } from './rows.ts';
import type { Sql } from './sql.ts';

/** Whether the config still has the folder and the `sandbox` setting that it had when the switch was made. */
export const isSwitchCurrent = ({ path, isOnInConfig }: Row<'sandboxSwitches'>, workspace: Workspace) =>
  workspace.path === path && workspace.sandbox === (isOnInConfig === null ? undefined : Boolean(isOnInConfig));

/** Whether the user turned the sandbox on or off. Undefined if neither the config nor a switch says. */
export function readSandboxSetting(db: Sql, workspace: Workspace) {
  const lastSwitch = db.from('sandboxSwitches').get`WHERE workspace = ${workspace.slug}`;
  return lastSwitch && isSwitchCurrent(lastSwitch, workspace) ? Boolean(lastSwitch.isOn) : workspace.sandbox;
}
