// Every chat app that Caraka can serve. Shared code is given this list, and never imports it.
import type { ChannelManifest } from '../shared/config/manifest.ts';
import { discord } from './channel-discord/manifest.ts';
import { signal } from './channel-signal/manifest.ts';
import { slack } from './channel-slack/manifest.ts';
import { telegram } from './channel-telegram/manifest.ts';
import { whatsapp } from './channel-whatsapp/manifest.ts';

export const CHANNELS: [ChannelManifest, ...ChannelManifest[]] = [telegram, discord, whatsapp, slack, signal];

/** The channel that the examples in the command's help name. */
export const EXAMPLE_CHANNEL = CHANNELS[0].name;
