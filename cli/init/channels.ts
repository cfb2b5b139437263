import { discordSetup } from '../../services/channel-discord/setup/index.ts';
import { signalSetup } from '../../services/channel-signal/setup/index.ts';
import { slackSetup } from '../../services/channel-slack/setup/index.ts';
import { telegramSetup } from '../../services/channel-telegram/setup/index.ts';
import { whatsappSetup } from '../../services/channel-whatsapp/setup/index.ts';
import type { ChannelSetup } from '../../shared/cli-kit/step.ts';

/** Every channel that `caraka init` can connect. The first is the default. Only the CLI loads these. */
export const CHANNEL_SETUPS: [ChannelSetup, ...ChannelSetup[]] = [
  telegramSetup,
  discordSetup,
  whatsappSetup,
  slackSetup,
  signalSetup,
];
