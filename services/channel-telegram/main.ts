/**
 * Telegram channel: translates between the Bot API and the wire.
 * Distrusts every update, and decides nothing: the gateway says who may do what. Only it uses the bot's token.
 * A crash loses nothing. Telegram resends unconfirmed updates, and the gateway resends unfinished orders.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { createTelegram } from './channel.ts';

void runService('channel-telegram', CHANNELS, (service) => runChannel(service, createTelegram(service)));
