// signal-cli keeps a message in its cache from when it takes it off the server until it has written it out. If its
// input closes in between, it hands the message to nobody and deletes it.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** A message under a key that is not trusted stays in the cache for a month, and nobody works on it. */
const MAX_WORK_MS = 5 * 60_000;

const isRecentFile = (path: string) => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && Date.now() - stats.mtimeMs < MAX_WORK_MS;
};

function pathsIn(folder: string) {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Whether signal-cli seems to be decrypting a message or downloading its files. Some lie in a folder of their sender. */
export const isReceivingMessage = (dataFolder: string) =>
  pathsIn(join(dataFolder, 'data'))
    .flatMap((account) => pathsIn(join(account, 'msg-cache')))
    .flatMap((path) => [path, ...pathsIn(path)])
    .some(isRecentFile);
