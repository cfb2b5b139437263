// A strict fake Slack on loopback: the Web API, Socket Mode and the file host, with the people's side and a record of both.
import { createServer, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../listen.ts';
import { now } from '../until.ts';
import { createFaults } from './faults.ts';
import { createMethods, type Params } from './slack/methods.ts';
import { createPeople } from './slack/people.ts';
import { demand, Refusal, tooManyRequests } from './slack/refusal.ts';
import { createSocket } from './slack/socket.ts';
import { APP, BOT, createWorld, OWNER, ROOM } from './slack/world.ts';

export { APP, BOT, OWNER, Refusal, ROOM };

export interface Call {
  t: number;
  /** A method of the Web API, or else `upload` or `download`. */
  method: string;
  params: Params;
  /** The client's port, which tells whether it came through a proxy. */
  port?: number;
  status: number;
  error?: string;
  /** Set by a fault: the call takes effect, and its answer waits this long. */
  holdMs?: number;
  /** Set by a fault: the call takes effect, and the connection drops in place of its answer. */
  loseAnswer?: boolean;
}

export interface SlackOptions {
  /** A round trip in ms: half passes before a call takes effect, half before its answer or an event arrives. */
  latency?: number;
  /** The wait before each retry of an event that was not acknowledged. The default is Slack's. */
  retryDelays?: number[];
}

export async function startSlack({ latency = 0, retryDelays = [0, 60_000, 300_000] }: SlackOptions = {}) {
  const token = ['xoxb', '1234567890', '1234567890123', 'madeUpTokenMadeUpToken00'].join('-');
  const appToken = ['xapp', '1', APP, '1234567890123', 'abcdef0123456789'.repeat(4)].join('-');
  const world = createWorld();
  const calls: Call[] = [];
  const faults = createFaults<Call>(tooManyRequests, () => {
    server.closeAllConnections();
    socket.drop();
  });

  function checkToken(method: string, authorization?: string) {
    demand(authorization, 'not_authed');
    const given = authorization.replace('Bearer ', '');
    demand(given === token || given === appToken, 'invalid_auth');
    demand((given === appToken) === (method === 'apps.connections.open'), 'not_allowed_token_type');
  }

  function download(id: string, authorization?: string) {
    // Without the right to read it, a file's address leads to the login page.
    if (authorization !== `Bearer ${token}` || !world.scopes.has('files:read'))
      throw new Refusal('login', '', 302, { location: '/?redir=files' });
    const file = world.files.get(id);
    if (!file) throw new Refusal('not found', '', 404);
    return { headers: {}, answer: file.bytes };
  }

  async function perform(call: Call, { url = '', method, headers }: IncomingMessage, bytes: Buffer) {
    const [, uploadId, downloadId] = /^\/upload\/v1\/(\w+)$|^\/files-pri\/\w+-(\w+)\//.exec(url) ?? [];
    call.method = uploadId ? 'upload' : downloadId ? 'download' : url.replace('/api/', '');
    if (!uploadId) call.params = Object.fromEntries(new URLSearchParams(`${bytes}`));
    await faults.applyTo(call);
    if (downloadId) return download(downloadId, headers.authorization);
    demand(method === 'POST', 'method_not_supported');
    if (uploadId) {
      if (!methods.receiveUpload(uploadId, bytes)) throw new Refusal('bad upload', '', 400);
      return { headers: {}, answer: `OK - ${bytes.length}` };
    }
    demand(headers['content-type'] === 'application/x-www-form-urlencoded', 'invalid_post_type');
    checkToken(call.method, headers.authorization);
    return {
      headers: { 'content-type': 'application/json', 'x-oauth-scopes': [...world.scopes].join(',') },
      answer: JSON.stringify({ ok: true, ...methods.call(call.method, call.params) }),
    };
  }

  function refuse(call: Call, error: unknown) {
    const refusal = error instanceof Refusal ? error : new Refusal('invalid_arguments', `${error}`);
    const { code, detail, status, headers, message } = refusal;
    Object.assign(call, { status, error: message });
    if (status !== 200 && status !== 429) return { headers, answer: `<html>${message}</html>` };
    const answer = JSON.stringify({ ok: false, error: code, needed: code === 'missing_scope' ? detail : undefined });
    return { headers: { 'content-type': 'application/json', ...headers }, answer };
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (latency) await sleep(latency / 2);
    if (!bytes || faults.isDown()) return response.destroy();
    const call: Call = { t: now(), method: '', params: {}, port: request.socket.remotePort, status: 200 };
    calls.push(call);
    const { headers, answer } = await perform(call, request, bytes).catch((error) => refuse(call, error));
    if (latency || call.holdMs) await sleep(latency / 2 + (call.holdMs ?? 0));
    if (call.loseAnswer) return response.destroy();
    response.writeHead(call.status, headers).end(answer);
  });
  const socket = createSocket(server, world, { latency, retryDelays, isDown: faults.isDown });
  const methods = createMethods(world, socket);
  const { url, close } = await listen(server);
  world.links.http = url;

  return {
    apiRoot: `${url}/api`,
    token,
    appToken,
    world,
    socket,
    ...createPeople(world, socket),
    /** Every request, refused or not. */
    calls,
    /** All that the bot has shown anyone, in order. */
    shown: world.shown,
    /** The bot's messages in a conversation and its threads as they read now, without deleted ones. */
    view: (channel = world.directChat(OWNER).id) => world.history(channel).filter(({ from }) => from === BOT),
    close() {
      socket.forget();
      socket.drop();
      return close();
    },

    ...faults.controls,
  };
}
