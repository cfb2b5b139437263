// Each channel keeps its state in channels/<name>/, so that a confined channel can be given that folder alone.
// The review page, which is confined in the same way, has one too, for its code cache.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../base/home.ts';
import type { ChannelManifest } from '../config/manifest.ts';

export const stateFolderOf = (home: Home, { name }: Pick<ChannelManifest, 'name'>) => join(home.channels, name);

/** Makes the channel's folder, and moves into it the state that earlier releases kept directly in the home. */
export function prepareStateFolder(home: Home, channel: Pick<ChannelManifest, 'name' | 'stateFiles'>) {
  const folder = stateFolderOf(home, channel);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of Object.values(channel.stateFiles ?? {})) {
    const [oldPath, newPath] = [join(home.root, name), join(folder, name)];
    if (existsSync(oldPath) && !existsSync(newPath)) renameSync(oldPath, newPath);
  }
}
