// A fork goes by a key wherever a workspace goes by its slug, and so has a queue, an agent and a folder of its own.
import { randomBytes } from 'node:crypto';

/** No slug has a plus in it. */
export const newForkKey = (slug: string) => `${slug}+${randomBytes(3).toString('hex')}`;

/** The slug of the workspace that a fork came from. A slug is its own. */
export const mainOf = (key: string) => key.replace(/\+[0-9a-f]{6}$/, '');

export const isFork = (key: string) => key !== mainOf(key);

export const branchOf = (key: string) => `caraka/${key}`;
