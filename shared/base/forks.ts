// A fork's key is used wherever a workspace's slug is, which gives the fork its own queue, agent and folder.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Home } from './home.ts';

/** A slug cannot contain `+`, so a fork's key never clashes with one. */
export const newForkKey = (slug: string) => `${slug}+${randomBytes(3).toString('hex')}`;

/** The slug of the workspace that a fork came from. Given a slug, returns it unchanged. */
export const mainWorkspaceOf = (key: string) => key.replace(/\+[0-9a-f]{6}$/, '');

export const isFork = (key: string) => key !== mainWorkspaceOf(key);

export const branchOf = (key: string) => `caraka/${key}`;

/** How long the files and commits of an ended fork can be recovered. */
export const KEPT_DAYS = 7;

export const endedForksIn = (home: Home) => join(home.forks, 'ended');
export const endedFilesOf = (home: Home, key: string) => join(endedForksIn(home), key, 'files');
export const endedRefOf = (key: string) => `refs/caraka/ended/${key}`;
