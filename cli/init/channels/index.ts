import type { ChannelSetup } from '../step.ts';
import { discord } from './discord.ts';
import { telegram } from './telegram.ts';
import { whatsapp } from './whatsapp.ts';

/** Every channel that `caraka init` can connect. The first is the default. */
export const CHANNELS: [ChannelSetup, ...ChannelSetup[]] = [telegram, discord, whatsapp];
