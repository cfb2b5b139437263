import type { Log } from '../../shared/runtime/log.ts';
import type { Client } from './client/client.ts';
import type { Memory } from './client/memory.ts';
import type { Settings } from './manifest.ts';
import type { Places } from './places.ts';
import type { discordTexts } from './texts.ts';

/** What the parts of the channel share. */
export interface Bot extends Client {
  /** The bot's user id. */
  id: string;
  settings: Settings;
  memory: Memory;
  places: Places;
  log: Log;
  texts: (typeof discordTexts)['en'];
}
