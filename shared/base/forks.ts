// Names and paths of forks. A fork's key, such as `shop+a1b2c3`, is used in place of a workspace's slug, so each fork
// gets its own queue, agent and folder.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Home } from './home.ts';

/** Makes a key such as `shop+a1b2c3`. Workspace slugs cannot contain `+`, so a key never clashes with a slug. */
export const newForkKey = (slug: string) => `${slug}+${randomBytes(3).toString('hex')}`;

/** The slug of the workspace that a fork came from: `shop+a1b2c3` gives `shop`. A plain slug is returned unchanged. */
export const mainWorkspaceOf = (key: string) => key.replace(/\+[0-9a-f]{6}$/, '');

export const isFork = (key: string) => key !== mainWorkspaceOf(key);

export const branchOf = (key: string) => `caraka/${key}`;

export const MAX_COMMIT_MESSAGE_CHARS = 2000;

/** How long the files and commits of an ended fork can be recovered. */
export const FORK_RECOVERY_DAYS = 7;

export const endedForksFolder = (home: Home) => join(home.forks, 'ended');
export const endedForkFilesFolder = (home: Home, key: string) => join(endedForksFolder(home), key, 'files');
export const endedForkGitRef = (key: string) => `refs/caraka/ended/${key}`;
