// A temporary folder for git's index and objects, which can hold copies of a workspace's files.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newId } from '../../../shared/ids.ts';
import type { Git, Repository } from './git.ts';

const PREFIX = 'caraka-scratch-';

let _swept: Promise<void> | undefined;

function hasEnded(pid: number) {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes the folders of runners that were killed. Each has its maker's pid in its name. */
async function sweep() {
  for (const name of await readdir(tmpdir()))
    if (name.startsWith(PREFIX) && hasEnded(Number.parseInt(name.slice(PREFIX.length), 10)))
      await rm(join(tmpdir(), name), { recursive: true, force: true }).catch(() => {});
}

export function openScratch() {
  _swept ??= sweep().catch(() => {});
  const folder = mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
  mkdirSync(join(folder, 'objects'));
  return {
    /** The same repository, with a new, empty index, and writing its objects here unless it is to `keep` them. */
    over(repository: Repository, { keep = false } = {}): Git {
      const aside = {
        GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
      };
      const env = { GIT_INDEX_FILE: join(folder, newId()), ...(keep ? {} : aside) };
      return (args, options) => repository.git(args, { ...options, env });
    },
    remove: () => rm(folder, { recursive: true, force: true }),
  };
}
