/**
 * Telegram channel: translates between the Bot API and the gateway's protocol. This is the only service that uses the
 * bot's token. It trusts no update, and leaves it to the gateway to decide who may do what. A crash loses nothing:
 * Telegram resends unconfirmed updates, and the gateway resends unfinished orders.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { createTelegram } from './channel.ts';

void runService('channel-telegram', CHANNELS, (service) => runChannel(service, createTelegram(service)));
