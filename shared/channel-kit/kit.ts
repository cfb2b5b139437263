import type { Home } from '../base/home.ts';
import { sha256 } from '../base/ids.ts';
import type { Log } from '../runtime/log.ts';
import type { channelTexts } from './texts.ts';
import type { Channel, Say } from './channel.ts';
import type { Courier } from './courier.ts';

/** What the parts of the kit share. */
export interface Kit {
  channel: Channel;
  courier: Courier;
  say: Say;
  /** For each recent part, the id by which the gateway knows its whole message, once that has been sent. */
  wholes: Map<string, Promise<string | undefined>>;
  home: Home;
  log: Log;
  texts: (typeof channelTexts)['en'];
}

export const keyOf = (...names: (string | number)[]) => sha256(names.join('/')).slice(0, 24);
