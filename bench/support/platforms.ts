import { discordPlatform } from '../../test/conformance/drivers/discord.ts';
import { signalPlatform } from '../../test/conformance/drivers/signal.ts';
import { slackPlatform } from '../../test/conformance/drivers/slack.ts';
import { telegramPlatform } from '../../test/conformance/drivers/telegram.ts';
import { baileysPlatform, cloudPlatform } from '../../test/conformance/drivers/whatsapp.ts';
import { ROUND_TRIP_MS as latency } from './floors.ts';

/** Without topics, every task continues the history's long-lived session. */
export const telegram = ({ topics = false } = {}) => telegramPlatform({ latency, topics });

export const baileys = () => baileysPlatform({ latency, isSelfContained: true });

/** The channels that one bridge can have at once. */
export const networked = async () => ({
  Telegram: await telegram({ topics: true }),
  Discord: await discordPlatform({ latency }),
  'WhatsApp Cloud API': await cloudPlatform({ latency }),
  Slack: await slackPlatform({ latency }),
  Signal: await signalPlatform({ latency }),
});
