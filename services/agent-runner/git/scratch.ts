// A temporary folder, such as for a git index and objects that must stay out of the repository. A contained agent
// cannot see it.
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';
import { newId } from '../../../shared/base/ids.ts';
import type { Git, Repository } from './git.ts';

const scratchRootOf = (home: Home) => join(home.run, 'scratch');
const removeFolder = (folder: string) => rm(folder, { recursive: true, force: true });

export function openScratch(home: Home) {
  const folder = join(scratchRootOf(home), newId());
  mkdirSync(join(folder, 'objects'), { recursive: true });
  return {
    folder,
    /**
     * Returns a function that runs git with a new, empty index. Git objects that it creates go to the scratch folder,
     * or to the repository if `keep` is true.
     */
    gitFor(repository: Repository, { keep: shouldKeepObjects = false } = {}): Git {
      const scratchObjects = {
        GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
        GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
      };
      const env = { GIT_INDEX_FILE: join(folder, newId()), ...(shouldKeepObjects ? {} : scratchObjects) };
      return (args, options) => repository.git(args, { ...options, env });
    },
    remove: () => removeFolder(folder),
  };
}

export type Scratch = ReturnType<typeof openScratch>;

/** Gives `use` a scratch folder, and removes the folder afterwards. */
export async function withScratch<Value>(home: Home, use: (scratch: Scratch) => Promise<Value>) {
  const scratch = openScratch(home);
  try {
    return await use(scratch);
  } finally {
    await scratch.remove();
  }
}

/** Removes the scratch folders of an earlier runner. Call it before this runner opens any. */
export function clearScratches(home: Home) {
  const scratchRoot = scratchRootOf(home);
  return Promise.allSettled(
    (existsSync(scratchRoot) ? readdirSync(scratchRoot) : []).map((name) => removeFolder(join(scratchRoot, name))),
  );
}
