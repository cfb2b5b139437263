// The calls to Discord that set-up makes, with each failure turned into a message for the user.

import { EventEmitter, on, once } from 'node:events';
import { type APIMessage, ChannelType } from '@discordjs/core/http-only';
import { SetupError } from '../../../shared/base/errors.ts';
import { newId } from '../../../shared/base/ids.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { pair } from '../../../shared/cli-kit/pairing.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { prepareStateFolder } from '../../../shared/runtime/channel-state.ts';
import { createClient, Refusal as DiscordRefusal } from '../client/client.ts';
import { PERMISSIONS } from '../client/permissions.ts';
import { type SocketState, stayConnected } from '../client/socket.ts';
import { botIdFromToken } from '../client/token.ts';
import { discord } from '../manifest.ts';
import { openStateFile } from '../state.ts';
import { discordTexts } from '../texts.ts';
import { initDiscordTexts } from './texts.ts';

const REQUIRED_PERMISSIONS = Object.values(PERMISSIONS).reduce((combinedBits, bit) => combinedBits | bit);

export async function openBot(setup: Setup, token: string, apiRoot: string) {
  const { home, language, config, dialog } = setup;
  const texts = initDiscordTexts[language];
  const botId = botIdFromToken(token);
  if (!botId) throw new SetupError(texts.malformed);
  const client = createClient({ token, apiRoot, proxy: config.proxy });
  const { host } = new URL(apiRoot);
  const proxy = proxyFor(apiRoot, config.proxy);
  const unreachableError = (reason: string) =>
    new Refusal(texts.unreachable(host, reason, proxy && new URL(proxy).host));

  function throwReadableError(error: unknown): never {
    if (!(error instanceof ChannelError)) throw error;
    if (error instanceof DiscordRefusal && error.status === 401) throw new SetupError(texts.refused);
    throw error.failure.kind === 'unreachable'
      ? unreachableError(error.message)
      : new Refusal(texts.failed(host, escapeControls(error.message)));
  }

  const application = await dialog.wait(texts.checking, () =>
    client.api.applications.getCurrent().catch(throwReadableError),
  );
  if (application.interactions_endpoint_url) throw new SetupError(texts.hasEndpoint);
  const botName = escapeControls(application.bot?.username ?? application.name);
  let pairingCodeMessage: APIMessage | undefined;

  function errorForSocketState(socketState: Exclude<SocketState, { state: 'connected' }>) {
    if (socketState.state === 'unreachable') return unreachableError(socketState.reason);
    return new Refusal(
      socketState.state === 'refused'
        ? discordTexts[language].closed(socketState.code, socketState.reason)
        : texts.tooManyLogins,
    );
  }

  /** Pairs the operator. Connects before showing the code, because Discord queues no events for an offline bot. */
  async function pairOperator() {
    const disconnectController = new AbortController();
    const events = new EventEmitter().on('error', () => {});
    // Pairing uses a stub state file that saves nothing, so that it cannot overwrite the Discord session of a running
    // bridge.
    const stateFile = { state: { identifies: { lastAt: 0, paidAt: 0 } }, save() {} };
    try {
      void stayConnected(client, {
        stateFile,
        signal: disconnectController.signal,
        onEvent(event) {
          if (event.t === 'MESSAGE_CREATE' && !event.d.guild_id) events.emit('message', event.d);
        },
        report(socketState) {
          if (socketState.state === 'connected') events.emit('connected');
          else events.emit('error', errorForSocketState(socketState));
        },
      });
      await dialog.wait(texts.connecting, (signal) => once(events, 'connected', { signal }));
      return await pair(setup, {
        invite(code) {
          dialog.say(texts.sendCode(botName));
          dialog.show(`\n${code}\n`);
        },
        hint: texts.waiting,
        async listen(code, signal) {
          for await (const [message] of on(events, 'message', { signal }) as AsyncIterable<[APIMessage]>) {
            if (message.author.bot || message.content.trim().toLowerCase() !== code) continue;
            pairingCodeMessage = message;
            const { id, global_name, username } = message.author;
            return { id, name: [global_name, `(@${username})`].filter(Boolean).join(' ') };
          }
          throw signal.reason;
        },
      });
    } finally {
      disconnectController.abort();
    }
  }

  return {
    name: botName,
    appId: application.id,
    inviteLink: `https://discord.com/oauth2/authorize?client_id=${application.id}&scope=bot+applications.commands&permissions=${REQUIRED_PERMISSIONS}`,
    pairOperator,

    /**
     * Records the pairing code's message as handled in the state file. The bridge's first start then reads the messages
     * sent after pairing, but not the pairing code itself.
     */
    saveCursor() {
      prepareStateFolder(home, discord);
      const stateFile = openStateFile(home, botId);
      if (pairingCodeMessage) {
        const { id, channel_id, author } = pairingCodeMessage;
        stateFile.state.places[channel_id] = { type: ChannelType.DM, user: author.id, after: id };
      }
      stateFile.save();
    },

    /** Tells the user in the chat that pairing worked. A failure is ignored, because set-up has already succeeded. */
    async tellPaired() {
      if (!pairingCodeMessage) return;
      const sendOptions = { nonce: newId(), enforce_nonce: true, allowed_mentions: { parse: [] } };
      await client.api.channels
        .createMessage(pairingCodeMessage.channel_id, { content: texts.paired, ...sendOptions })
        .catch(() => {});
    },
  };
}
