// Follows which ids a channel serves, so that adding or removing a person needs no restart of the channel.
import { parseConfigVersion, readAppliedText } from '../config/applied.ts';
import { idsServedOn } from '../config/people.ts';
import type { Config } from '../config/schema.ts';
import type { Service } from '../runtime/service.ts';

export type ServedIds = () => string[];

/**
 * Returns a function that gives what `read` takes from the config that the gateway has applied. That file is read at each
 * call, because the gateway writes it just before it sends a new person their first message.
 */
export function followAppliedConfig<Value>({ home, channels, config, log }: Service, read: (config: Config) => Value) {
  let value = read(config);
  let lastText: string | undefined;
  return () => {
    try {
      const text = readAppliedText(home);
      if (text === undefined || text === lastText) return value;
      lastText = text;
      value = read(parseConfigVersion(home, channels, text).config);
    } catch (error) {
      log.warn('applied config not read', { error });
    }
    return value;
  };
}

/** Returns a function that lists the ids served on the channel `name`. */
export const followServedIds = (service: Service, name: string): ServedIds =>
  followAppliedConfig(service, (config) => idsServedOn(config, name));
