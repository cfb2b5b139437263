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
import { createClient, Refusal as DiscordRefusal } from '../client/client.ts';
import { PERMISSIONS } from '../client/permissions.ts';
import { type SocketState, stayConnected } from '../client/socket.ts';
import { botIdIn } from '../client/token.ts';
import { openStateFile } from '../state.ts';
import { discordTexts } from '../texts.ts';
import { initDiscordTexts } from './texts.ts';

const REQUIRED_PERMISSIONS = Object.values(PERMISSIONS).reduce((all, bit) => all | bit);

export async function openBot(setup: Setup, token: string, apiRoot: string) {
  const { home, language, config, dialog } = setup;
  const t = initDiscordTexts[language];
  const botId = botIdIn(token);
  if (!botId) throw new SetupError(t.malformed);
  const client = createClient({ token, apiRoot, proxy: config.proxy });
  const { host } = new URL(apiRoot);
  const proxy = proxyFor(apiRoot, config.proxy);
  const unreachable = (why: string) => new Refusal(t.unreachable(host, why, proxy && new URL(proxy).host));

  function explain(error: unknown): never {
    if (!(error instanceof ChannelError)) throw error;
    if (error instanceof DiscordRefusal && error.status === 401) throw new SetupError(t.refused);
    throw error.failure.kind === 'unreachable'
      ? unreachable(error.message)
      : new Refusal(t.failed(host, escapeControls(error.message)));
  }

  const application = await dialog.wait(t.checking, () => client.api.applications.getCurrent().catch(explain));
  if (application.interactions_endpoint_url) throw new SetupError(t.hasEndpoint);
  const name = escapeControls(application.bot?.username ?? application.name);
  let codeMessage: APIMessage | undefined;

  function problemOf(next: Exclude<SocketState, { state: 'connected' }>) {
    if (next.state === 'unreachable') return unreachable(next.reason);
    return new Refusal(
      next.state === 'refused' ? discordTexts[language].closed(next.code, next.reason) : t.tooManyLogins,
    );
  }

  /** Connects before the code is shown, because Discord does not queue events for a bot that is offline. */
  async function pairOperator() {
    const done = new AbortController();
    const events = new EventEmitter().on('error', () => {});
    // This session is not saved, because a running bridge keeps its own session in the state file.
    const stateFile = { state: { identifies: { lastAt: 0, paidAt: 0 } }, save() {} };
    try {
      void stayConnected(client, {
        stateFile,
        signal: done.signal,
        onEvent(event) {
          if (event.t === 'MESSAGE_CREATE' && !event.d.guild_id) events.emit('message', event.d);
        },
        report(next) {
          if (next.state === 'connected') events.emit('connected');
          else events.emit('error', problemOf(next));
        },
      });
      await dialog.wait(t.connecting, (signal) => once(events, 'connected', { signal }));
      return await pair(setup, {
        invite(code) {
          dialog.say(t.sendCode(name));
          dialog.show(`\n${code}\n`);
        },
        hint: t.waiting,
        async listen(code, signal) {
          for await (const [message] of on(events, 'message', { signal }) as AsyncIterable<[APIMessage]>) {
            if (message.author.bot || message.content.trim().toLowerCase() !== code) continue;
            codeMessage = message;
            const { id, global_name, username } = message.author;
            return { id, name: [global_name, `(@${username})`].filter(Boolean).join(' ') };
          }
          throw signal.reason;
        },
      });
    } finally {
      done.abort();
    }
  }

  return {
    name,
    appId: application.id,
    inviteLink: `https://discord.com/oauth2/authorize?client_id=${application.id}&scope=bot+applications.commands&permissions=${REQUIRED_PERMISSIONS}`,
    pairOperator,

    /** Saves the cursor, so that the first start reads messages sent from now on, but not the pairing code. */
    saveCursor() {
      const stateFile = openStateFile(home, botId);
      if (codeMessage) {
        const { id, channel_id, author } = codeMessage;
        stateFile.state.places[channel_id] = { type: ChannelType.DM, user: author.id, after: id };
      }
      stateFile.save();
    },

    /** Ignores failures, because set-up has succeeded whether or not the message arrives. */
    async tellPaired() {
      if (!codeMessage) return;
      const sendOptions = { nonce: newId(), enforce_nonce: true, allowed_mentions: { parse: [] } };
      await client.api.channels
        .createMessage(codeMessage.channel_id, { content: t.paired, ...sendOptions })
        .catch(() => {});
    },
  };
}
