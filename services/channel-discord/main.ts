/**
 * Discord channel: translates between Discord's API and the wire.
 * Distrusts every event, and decides nothing: the gateway says who may do what. Only it uses the bot's token.
 * A crash loses nothing. It resumes after the last event that the gateway confirmed, or else reads the chats' history.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { createDiscord } from './channel.ts';

void runService('channel-discord', CHANNELS, (service) => runChannel(service, createDiscord(service)));
