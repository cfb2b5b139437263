import type { ChannelSetup } from '../../shared/cli-kit/step.ts';
import { discord } from '../../services/channel-discord/setup/index.ts';
import { telegram } from '../../services/channel-telegram/setup/index.ts';
import { whatsapp } from '../../services/channel-whatsapp/setup/index.ts';

/** Every channel that `caraka init` can connect. The first is the default. */
export const CHANNELS: [ChannelSetup, ...ChannelSetup[]] = [telegram, discord, whatsapp];
