/**
 * Slack channel: translates between Slack's API and the gateway's protocol, over a connection that it opens itself.
 * This is the only service that uses the app's tokens. It trusts no event, and leaves it to the gateway to decide who
 * may do what. A crash loses no message and repeats none: the service reads what it missed from the chats' history,
 * and looks there for a message that it may have sent already. Slack keeps no tap or slash command meanwhile.
 */
import { runChannel } from '../../shared/channel-kit/run.ts';
import { runService } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { createSlack } from './channel.ts';

void runService('channel-slack', CHANNELS, (service) => runChannel(service, createSlack(service)));
