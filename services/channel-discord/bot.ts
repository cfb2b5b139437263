import type { Config } from '../../shared/config/schema.ts';
import type { Client } from '../../shared/discord/client.ts';
import type { Memory } from '../../shared/discord/memory.ts';
import type { Log } from '../../shared/log.ts';
import type { discordTexts } from '../../shared/texts/discord.ts';
import type { Places } from './places.ts';

/** What the parts of the channel share. */
export interface Bot extends Client {
  /** The bot's user id. */
  id: string;
  settings: NonNullable<Config['discord']>;
  memory: Memory;
  places: Places;
  log: Log;
  texts: (typeof discordTexts)['en'];
}
