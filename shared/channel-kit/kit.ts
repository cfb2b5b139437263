import type { Home } from '../base/home.ts';
import { sha256 } from '../base/ids.ts';
import type { Log } from '../runtime/log.ts';
import type { Channel, Say } from './channel.ts';
import type { Retrier } from './retrier.ts';
import type { channelTexts } from './texts.ts';

/** The context that the kit's functions share. */
export interface Kit {
  channel: Channel;
  retrier: Retrier;
  say: Say;
  /** Maps each recent part's id to the id that the gateway is given for the whole message, once all parts are sent. */
  messageOfPart: Map<string, Promise<string | undefined>>;
  home: Home;
  log: Log;
  texts: (typeof channelTexts)['en'];
}

/** An idempotency key: the same names always give the same key. */
export const keyOf = (...names: (string | number)[]) => sha256(names.join('/')).slice(0, 24);
