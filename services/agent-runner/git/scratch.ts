// A folder for an index and objects that must not go into the repository. A contained agent cannot see it.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';
import { newId } from '../../../shared/base/ids.ts';
import type { Git, Repository } from './git.ts';

const scratchesIn = (home: Home) => join(home.run, 'scratch');
const remove = (folder: string) => rm(folder, { recursive: true, force: true });

export function openScratch(home: Home) {
  const folder = join(scratchesIn(home), newId());
  mkdirSync(join(folder, 'objects'), { recursive: true });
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
    remove: () => remove(folder),
  };
}

/** Removes what an earlier runner left. Call it before this one opens any. */
export function clearScratches(home: Home) {
  const all = scratchesIn(home);
  return Promise.allSettled((existsSync(all) ? readdirSync(all) : []).map((name) => remove(join(all, name))));
}
