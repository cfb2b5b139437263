import { channelNameOf } from '../../../../shared/base/actor.ts';
import type { Gateway } from '../context.ts';
import { INTERNALS } from '../internals.ts';

/** A channel's name as people know it, from its name on the wire. */
export function titleOfChannel(gw: Gateway, channel: string) {
  const name = channelNameOf(channel);
  return gw[INTERNALS].service.channels.find((manifest) => manifest.name === name)?.title ?? name;
}
