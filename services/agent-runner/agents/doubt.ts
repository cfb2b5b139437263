// Whether an agent is known to ask before it acts in a workspace.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Doubt } from '../../../shared/wire/runner.ts';
import type { Site } from './site.ts';

/** An agent looks for a project's settings up to the top of the repository. Those at home are the user's own. */
export function projectFolders(folder: string): string[] {
  if (folder === homedir()) return [];
  const isTop = folder === dirname(folder) || existsSync(join(folder, '.git'));
  return [folder, ...(isTop ? [] : projectFolders(dirname(folder)))];
}

/** Why it may not ask. A file counts if it is there now, or was when the agent started. */
export function doubtAbout(site: Site): Doubt | undefined {
  if (site.doubt) return site.doubt;
  if (site.route === 'cli') return site.preset.cli.readOnly ? undefined : { why: 'cli' };
  const { asksPermission, overriddenBy } = site.preset.acp;
  if (!asksPermission) return { why: 'unproven' };
  if (site.workspace.projectSettings || !overriddenBy.length) return undefined;
  const folders = projectFolders(site.workspace.path);
  const file = overriddenBy.find((name) => folders.some((folder) => existsSync(join(folder, name))));
  return file === undefined ? undefined : { why: 'settings', file };
}
