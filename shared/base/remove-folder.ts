import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { promisify } from 'node:util';

/** Removes a folder even if it has read-only contents, such as Go's module cache. */
export async function removeFolder(folder: string) {
  const removeRecursively = () => rm(folder, { recursive: true, force: true });
  await removeRecursively().catch(() => promisify(execFile)('chmod', ['-R', 'u+rwX', folder]).then(removeRecursively));
}
