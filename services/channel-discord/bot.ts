import type { ServedIds } from '../../shared/channel-kit/served.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { Client } from './client/client.ts';
import type { KnownChannels } from './known-channels.ts';
import type { Settings } from './manifest.ts';
import type { StateFile } from './state.ts';
import type { discordTexts } from './texts.ts';

/** The dependencies that are passed to the Discord channel's functions. */
export interface Bot extends Client {
  /** The bot's user id. */
  id: string;
  settings: Settings;
  servedIds: ServedIds;
  stateFile: StateFile;
  knownChannels: KnownChannels;
  /** The ids of the registered slash commands, keyed by names such as `/status`. */
  commandIds: Map<string, string>;
  log: Log;
  texts: (typeof discordTexts)['en'];
}
