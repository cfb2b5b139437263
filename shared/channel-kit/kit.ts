import { sha256 } from '../base/ids.ts';
import type { Log } from '../runtime/log.ts';
import type { Blobs } from '../wire/transfer.ts';
import type { Channel, Say } from './channel.ts';
import type { Retrier } from './retrier.ts';
import type { channelTexts } from './texts.ts';

/** The dependencies that are passed to the functions in shared/channel-kit. */
export interface Kit {
  channel: Channel;
  retrier: Retrier;
  say: Say;
  /**
   * Maps the id of each recently sent part to the id of its whole message. A long message is sent as several parts, but
   * the gateway knows it by one id.
   */
  messageIdByPartId: Map<string, Promise<string | undefined>>;
  blobs: Blobs;
  log: Log;
  texts: (typeof channelTexts)['en'];
}

/** Builds an idempotency key: the same arguments always give the same key. */
export const idempotencyKeyOf = (...parts: (string | number)[]) => sha256(parts.join('/')).slice(0, 24);
