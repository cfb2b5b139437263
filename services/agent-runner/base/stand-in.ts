import type { Stats } from 'node:fs';

const WRITE_BITS = 0o222;

/**
 * Whether a file that git does not track is a stand-in, which a sandbox makes while a command runs so that the command
 * cannot create that path. Such a file is empty and read-only, and its name or a folder's name starts with a dot.
 */
export const isStandInFile = (pathInCheckout: string, stats: Stats) =>
  stats.isFile() && stats.size === 0 && !(stats.mode & WRITE_BITS) && /(?:^|\/)\./.test(pathInCheckout);
