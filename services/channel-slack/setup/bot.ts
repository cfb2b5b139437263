// Checks a Slack app's two tokens, with each failure turned into a message for the user.

import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../shared/base/errors.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { BOT_SCOPES } from '../app.ts';
import { createClient, isBadToken, isRefusalWithCode } from '../client/client.ts';
import { type Envelope, openSocket } from '../client/socket.ts';
import { initSlackTexts } from './texts.ts';

const CLOSE_TIMEOUT_MS = 2000;
const TOKEN_SHAPES = { bot: /^xoxb-[\w-]+$/, app: /^xapp-[\w-]+$/ };

/** Makes a client for one of the two tokens. `explain` rethrows that client's errors as messages for the user. */
function openClient({ language, config }: Setup, kind: 'bot' | 'app', token: string, apiRoot: string) {
  const texts = initSlackTexts[language];
  const { swapped, malformed, refused } = texts[`${kind}Token`];
  if (TOKEN_SHAPES[kind === 'bot' ? 'app' : 'bot'].test(token)) throw new SetupError(swapped);
  if (!TOKEN_SHAPES[kind].test(token)) throw new SetupError(malformed);
  const { host } = new URL(apiRoot);
  const proxy = proxyFor(apiRoot, config.proxy);

  function explain(error: unknown): never {
    if (!(error instanceof ChannelError)) throw error;
    if (isBadToken(error)) throw new SetupError(refused(error.message));
    if (kind === 'app' && isRefusalWithCode(error, 'missing_scope')) throw new SetupError(texts.appToken.lacksScope);
    throw new Refusal(
      error.failure.kind === 'unreachable'
        ? texts.unreachable(host, error.message, proxy && new URL(proxy).host)
        : texts.failed(host, escapeControls(error.message)),
    );
  }

  return { client: createClient({ token, apiRoot, proxy: config.proxy }), explain };
}

/** Checks the bot token and its scopes. */
export async function openBot(setup: Setup, token: string, apiRoot: string) {
  const texts = initSlackTexts[setup.language];
  const { client, explain } = openClient(setup, 'bot', token, apiRoot);
  const fetchUser = async (id: string) => (await client.api.users.info({ user: id }).catch(explain)).user;

  return setup.dialog.wait(texts.botToken.checking, async () => {
    const {
      user_id: id = '',
      user = '',
      team = '',
      team_id,
      response_metadata,
    } = await client.api.auth.test().catch(explain);
    const missingScopes = BOT_SCOPES.filter((scope) => !response_metadata?.scopes?.includes(scope));
    if (missingScopes.length) throw new SetupError(texts.botToken.lacksScopes(missingScopes.join(', ')));
    // `auth.test` does not name the app, but the bot's profile does.
    const botUser = await fetchUser(id);
    const appId = botUser?.profile?.api_app_id ?? '';
    return {
      id,
      appId,
      name: escapeControls(botUser?.real_name ?? user),
      team: escapeControls(team),
      chatLink: `https://slack.com/app_redirect?${new URLSearchParams({ app: appId, team: team_id ?? '' })}`,
      fetchUser,
      /** Sends a chat message. A failure is ignored, because set-up has succeeded whether or not the message arrives. */
      tell: (channel: string, text: string) =>
        client.api.chat.postMessage({ channel, text, unfurl_links: false, unfurl_media: false }).catch(() => {}),
    };
  });
}
export type Bot = Awaited<ReturnType<typeof openBot>>;

/** Checks that the app-level token belongs to the bot's app and can open a socket, and warns of other open sockets. */
export async function openApp(setup: Setup, bot: Bot, token: string, apiRoot: string) {
  const { home, language, dialog } = setup;
  const texts = initSlackTexts[language];
  const { client, explain } = openClient(setup, 'app', token, apiRoot);

  function refuseOtherApp(appId?: string) {
    if (appId && bot.appId && appId !== bot.appId)
      throw new SetupError(texts.appToken.otherApp(escapeControls(appId), escapeControls(bot.appId)));
  }

  /** Opens a socket. `close` waits for Slack's answer, because Slack goes on dealing events to a socket that just vanishes. */
  async function connect(onEnvelope: (envelope: Envelope) => void) {
    const closer = new AbortController();
    const socket = await openSocket(client, { signal: closer.signal, onEnvelope }).catch(explain);
    function close() {
      closer.abort();
      return Promise.race([socket.closed, sleep(CLOSE_TIMEOUT_MS)]);
    }
    return { ...socket, close };
  }

  // The token names its app. Check that before connecting, so that no event of another app is taken.
  refuseOtherApp(/^xapp-\d+-(A[A-Z\d]+)-/.exec(token)?.[1]);
  const otherSocketCount = await dialog.wait(texts.appToken.checking, async () => {
    // With Socket Mode off, Slack only adds a warning. The socket opens, and no event ever comes.
    const { response_metadata } = await client.api.apps.connections.open().catch(explain);
    if (response_metadata?.messages?.some((message) => message.includes('Socket Mode is not turned on')))
      throw new SetupError(texts.socketModeOff);
    // Slack gives each event to one socket only, and never repeats a tap. So open none beside the running channel.
    if (isUp(home, 'channel-slack')) return 0;
    const socket = await connect(() => {});
    await socket.close();
    refuseOtherApp(socket.appId);
    return socket.connectionCount - 1;
  });
  // This only warns, because Slack also counts a dead socket for a while.
  if (otherSocketCount > 0) dialog.warn(texts.otherSocket);
  return { connect };
}
export type App = Awaited<ReturnType<typeof openApp>>;
