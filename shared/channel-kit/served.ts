// Follows which ids a channel serves, so that adding or removing a person needs no restart of the channel.
import { parseConfigVersion, readAppliedText } from '../config/applied.ts';
import { idsServedOn } from '../config/people.ts';
import type { Service } from '../runtime/service.ts';

export type ServedIds = () => string[];

/**
 * Returns a function that lists the ids served on the channel `name`, by the config that the gateway has applied. That
 * file is read at each call, because the gateway writes it just before it sends a new person their first message.
 */
export function followServedIds({ home, channels, config, log }: Service, name: string): ServedIds {
  let ids = idsServedOn(config, name);
  let lastText: string | undefined;
  return () => {
    try {
      const text = readAppliedText(home);
      if (text === undefined || text === lastText) return ids;
      lastText = text;
      ids = idsServedOn(parseConfigVersion(home, channels, text).config, name);
    } catch (error) {
      log.warn('applied config not read', { error });
    }
    return ids;
  };
}
