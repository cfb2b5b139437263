/**
 * Discord channel: translates between Discord's API and the gateway's protocol. This is the only service that uses the
 * bot's token. It trusts no event, and leaves it to the gateway to decide who may do what. A crash loses nothing: the
 * service resumes after the last event that the gateway confirmed, or else reads the chats' history.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { createDiscord } from './channel.ts';

void runService('channel-discord', CHANNELS, (service) => runChannel(service, createDiscord(service)));
