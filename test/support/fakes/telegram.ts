// A strict fake Telegram Bot API on loopback, with the people's side of the chat and a record of both.
// It delivers every group message, as to a bot without privacy mode.
import { createServer, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../listen.ts';
import { onlyStops } from '../progress.ts';
import { now } from '../until.ts';
import { createFaults } from './faults.ts';
import { createMethods } from './telegram/methods.ts';
import { createMiniApps } from './telegram/mini-apps.ts';
import { decodeParams, type Params } from './telegram/params.ts';
import { createPeople, OWNER, ROOM } from './telegram/people.ts';
import { Refusal, tooManyRequests } from './telegram/refusal.ts';
import { CONFLICT, createUpdates } from './telegram/updates.ts';
import { createWorld, type Message } from './telegram/world.ts';

export { OWNER, Refusal, ROOM };

export interface Call {
  t: number;
  method: string;
  params: Params;
  status: number;
  error?: string;
  /** Set by a fault: the call takes effect, and its answer waits this long. */
  holdMs?: number;
  /** Set by a fault: the call takes effect, and the connection drops in place of its answer. */
  loseAnswer?: boolean;
}

export interface TelegramOptions {
  token?: string;
  /** A round trip in ms: half passes before a call takes effect, half before its answer arrives. */
  latency?: number;
  /** Whether private chats have topics. */
  topics?: boolean;
  /** Whether users may make topics there. Their app then makes one for each message typed in the main view. */
  appTopics?: boolean;
  /** False for an app that shows a rich message as "not supported", as the web app does. */
  showsRich?: boolean;
  /** Whether the bot has Bot Management Mode turned on. */
  managesBots?: boolean;
}

const isProgress = ({ buttons }: Message) => onlyStops(buttons.map(({ text }) => text));

/** Whether a call posts or edits a progress message. */
export const showsProgress = ({ params }: Call) =>
  onlyStops(params.reply_markup?.inline_keyboard?.flat().map(({ text }) => text) ?? []);

/** Whether a call posts a message, other than progress, that holds `text`. */
export const posts = (text: string) => (call: Call) =>
  /^send(Rich)?Message$/.test(call.method) && !showsProgress(call) && JSON.stringify(call.params).includes(text);

const BAD_GATEWAY = new Refusal(502, 'Bad Gateway');

export async function startTelegram(options: TelegramOptions = {}) {
  const { token = `7000000001:${'made-up-token_'.repeat(3).slice(0, 35)}`, latency = 0, topics = true } = options;
  const world = createWorld(Number.parseInt(token, 10), {
    privateTopics: topics,
    appTopics: topics && Boolean(options.appTopics),
    showsRich: options.showsRich ?? true,
    managesBots: Boolean(options.managesBots),
  });
  const updates = createUpdates();
  const methods = createMethods(world, updates);
  const people = createPeople(world, updates);
  /** The methods of each bot on this server, by its token. */
  const bots = new Map([[token, methods]]);
  const calls: Call[] = [];
  const faults = createFaults<Call>(tooManyRequests, () => {
    server.closeAllConnections();
    updates.interrupt(BAD_GATEWAY);
  });
  people.setChat(OWNER);
  people.setChat(ROOM);

  async function perform(call: Call, request: IncomingMessage, body: Buffer) {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    const [, download, given = '', name = ''] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(url.pathname) ?? [];
    call.method = download ? 'download' : name;
    const botMethods = bots.get(decodeURIComponent(given));
    if (!botMethods) throw new Refusal(401, 'Unauthorized');
    call.params = decodeParams(url, request.headers['content-type'] ?? '', body);
    await faults.applyTo(call);
    const file = download && world.files.get(name.replace('files/', ''));
    if (file) return file.bytes;
    const method = botMethods[call.method];
    if (!method) throw new Refusal(404, 'Not Found');
    return JSON.stringify({ ok: true, result: await method(call.params) });
  }

  function refuse(call: Call, error: unknown) {
    const { code, message, parameters } = error instanceof Refusal ? error : new Refusal(400, `Bad Request: ${error}`);
    Object.assign(call, { status: code, error: message });
    if (code === 502) return '<html><head><title>502 Bad Gateway</title></head></html>';
    return JSON.stringify({ ok: false, error_code: code, description: message, parameters });
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (latency) await sleep(latency / 2);
    if (!body || faults.isDown()) return response.destroy();
    const call: Call = { t: now(), method: '', params: {}, status: 200 };
    calls.push(call);
    const answer = await perform(call, request, body).catch((error) => refuse(call, error));
    if (latency || call.holdMs) await sleep(latency / 2 + (call.holdMs ?? 0));
    if (call.loseAnswer) return response.destroy();
    response.writeHead(call.status, { 'content-type': call.status === 502 ? 'text/html' : 'application/json' });
    response.end(answer);
  });
  const { url, close } = await listen(server);

  /** A person makes a bot that this one manages. The new bot has no chats yet. Returns its token. */
  function createManagedBot(username: string, from = OWNER) {
    const id = world.bot.id + bots.size;
    const itsToken = token.replace(/^.*:.{4}/, `${id}:new-`);
    const itsWorld = createWorld(id, { privateTopics: false, appTopics: false, showsRich: true, managesBots: false });
    itsWorld.bot.username = username;
    bots.set(itsToken, createMethods(itsWorld, createUpdates()));
    world.managedTokens.set(id, itsToken);
    updates.push('managed_bot', { user: world.wireUser(from), bot: itsWorld.bot });
    return itsToken;
  }

  const leftIn = (chat: number) =>
    [...world.messages.values()].filter((sent) => sent.from === world.bot.id && sent.chat === chat && !sent.deleted);

  return {
    apiRoot: url,
    token,
    bot: world.bot,
    close,
    ...people,
    ...createMiniApps(world, token),
    createManagedBot,
    updates,
    /** Every request, refused or not. */
    calls,
    /** All that anyone could have seen, in order: drafts, each edit, topic names, toasts and the text of documents. */
    shown: world.shown,
    /** The chat's list of topics, each with its current name. */
    topics: (chat = OWNER) => [...world.topics.values()].filter((topic) => topic.chat === chat),
    /** The bot's messages in a chat as they read now, without progress messages or deleted ones. */
    view: (chat = OWNER) => leftIn(chat).filter((sent) => !isProgress(sent)),
    /** The progress messages that are in a chat now. */
    progress: (chat = OWNER) => leftIn(chat).filter(isProgress),

    ...faults.controls,
    /** Every call gets an HTML 502, for `ms` or until the returned function is called. */
    badGateway(ms = Infinity) {
      const end = now() + ms;
      updates.interrupt(BAD_GATEWAY);
      return faults.controls.intercept((call) => {
        if (call.t < end) throw BAD_GATEWAY;
      });
    },
    /** Another program polls with the same token: every poll gets 409 until the returned function is called. */
    conflict() {
      updates.interrupt(CONFLICT);
      return faults.controls.intercept(({ method }) => {
        if (method === 'getUpdates') throw CONFLICT;
      });
    },
  };
}
export type Telegram = Awaited<ReturnType<typeof startTelegram>>;
