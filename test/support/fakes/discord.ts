// A strict fake Discord on loopback: REST, the socket and the file host, with the people's side and a record of both.
import { createServer, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../listen.ts';
import { now } from '../until.ts';
import { createPeople } from './discord/people.ts';
import { Refusal, tooManyRequests } from './discord/refusal.ts';
import { createRoutes, type Request } from './discord/routes.ts';
import { createSocket } from './discord/socket.ts';
import { APP, BOT, createWorld, OWNER, ROOM } from './discord/world.ts';
import { createFaults } from './faults.ts';

export { APP, BOT, OWNER, Refusal, ROOM };

export interface Call extends Request {
  t: number;
  /** The method and the path, with `:` for each id or token. */
  route: string;
  url: string;
  /** The client's port, which tells whether it came through a proxy. */
  port?: number;
  status: number;
  error?: string;
  /** Set by a fault: the call takes effect, and its answer waits this long. */
  holdMs?: number;
  /** Set by a fault: the call takes effect, and the connection drops in place of its answer. */
  loseAnswer?: boolean;
}

export interface DiscordOptions {
  /** A round trip in ms: half passes before a call takes effect, half before its answer or an event arrives. */
  latency?: number;
  /** A rate limit for each of a channel's sends, edits and deletions, shown in headers. Discord's is about 5 in 5 s. */
  bucket?: { limit: number; ms: number };
}

const JSON_TYPE = { 'content-type': 'application/json' };

async function decode(type: string, bytes: Buffer): Promise<Pick<Request, 'body' | 'files'>> {
  if (!bytes.length) return { body: {}, files: [] };
  if (type === 'application/json') return { body: JSON.parse(`${bytes}`), files: [] };
  const form = await new Response(new Uint8Array(bytes), { headers: { 'content-type': type } }).formData();
  const uploads = [...form].flatMap(([key, file]) =>
    /^files\[\d\]$/.test(key) && typeof file !== 'string' ? file : [],
  );
  const files = uploads.map(async (file) => ({
    name: file.name,
    mime: file.type,
    bytes: Buffer.from(await file.arrayBuffer()),
  }));
  return { body: JSON.parse(`${form.get('payload_json') ?? '{}'}`), files: await Promise.all(files) };
}

export async function startDiscord({ latency = 0, bucket }: DiscordOptions = {}) {
  const token = `${Buffer.from(BOT).toString('base64url')}.GmadeU.${'made-up-token_'.repeat(3).slice(0, 38)}`;
  const world = createWorld();
  const calls: Call[] = [];
  const faults = createFaults<Call>(tooManyRequests, () => {
    server.closeAllConnections();
    socket.drop();
  });
  const buckets = new Map<string, { used: number; resetAt: number }>();

  function spend({ route, ids }: Call): Record<string, string> {
    if (!bucket || !/^(?!GET).*messages(\/:)?$/.test(route)) return {};
    const held = buckets.get(route + ids[0]);
    const window = held && held.resetAt > now() ? held : { used: 0, resetAt: now() + bucket.ms };
    buckets.set(route + ids[0], window);
    const seconds = (window.resetAt - now()) / 1000;
    if (++window.used > bucket.limit) throw tooManyRequests(seconds);
    return {
      'x-ratelimit-bucket': route.replace(/\W/g, ''),
      'x-ratelimit-limit': `${bucket.limit}`,
      'x-ratelimit-remaining': `${bucket.limit - window.used}`,
      'x-ratelimit-reset-after': seconds.toFixed(3),
    };
  }

  async function perform(call: Call, { method, headers }: IncomingMessage, bytes: Buffer) {
    const { pathname, searchParams } = new URL(call.url, 'http://127.0.0.1');
    const [, message, index] = /^\/attachments\/(\d+)\/(\d+)\//.exec(pathname) ?? [];
    const path = decodeURIComponent(pathname).replace(/^\/api\/v10/, '');
    const variable = /(?<=\/)(\d+|made-up-[\w-]+)(?=\/|$)/g;
    call.route = message ? 'download' : `${method} ${path.replace(variable, ':')}`;
    Object.assign(
      call,
      { ids: path.match(variable) ?? [], query: searchParams },
      await decode(headers['content-type'] ?? '', bytes),
    );
    await faults.applyTo(call);
    if (message) {
      const file = world.messages.get(message)?.files[Number(index)];
      if (!file || !searchParams.has('hm') || headers.authorization) throw new Refusal(404, 0, 'Not Found');
      return { headers: {}, answer: file.bytes };
    }
    const route = pathname.startsWith('/api/v10/') && routes[call.route];
    if (!route) throw new Refusal(404, 0, '404: Not Found');
    if (!headers['user-agent']?.startsWith('DiscordBot (')) throw new Refusal(403, 40333, 'internal network error');
    if (!/^\/(interactions|webhooks)/.test(path) && headers.authorization !== `Bot ${token}`)
      throw new Refusal(401, 0, '401: Unauthorized');
    const limits = spend(call);
    const result = route(call);
    if (result === undefined) call.status = 204;
    return { headers: { ...limits, ...(result ? JSON_TYPE : {}) }, answer: JSON.stringify(result) };
  }

  function refuse(call: Call, error: unknown) {
    const { status, code, message, headers } = error instanceof Refusal ? error : new Refusal(400, 50109, `${error}`);
    Object.assign(call, { status, error: message });
    if (status >= 500 || status === 407)
      return { headers: { 'content-type': 'text/html' }, answer: `<html>${message}</html>` };
    const retry_after = Number(headers['retry-after']) || undefined;
    return { headers: { ...JSON_TYPE, ...headers }, answer: JSON.stringify({ code, message, retry_after }) };
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (latency) await sleep(latency / 2);
    if (!bytes || faults.isDown()) return response.destroy();
    const blank = { route: '', ids: [], query: new URLSearchParams(), body: {}, files: [] };
    const call: Call = { t: now(), url: request.url ?? '', port: request.socket.remotePort, status: 200, ...blank };
    calls.push(call);
    const { headers, answer } = await perform(call, request, bytes).catch((error) => refuse(call, error));
    if (latency || call.holdMs) await sleep(latency / 2 + (call.holdMs ?? 0));
    if (call.loseAnswer) return response.destroy();
    response.writeHead(call.status, headers).end(answer);
  });
  const socket = createSocket(server, world, { token, latency, isDown: faults.isDown });
  const routes = createRoutes(world, socket);
  const { url, close } = await listen(server);
  world.links.http = url;

  return {
    apiRoot: `${url}/api`,
    token,
    world,
    socket,
    ...createPeople(world, socket),
    /** Every request, refused or not. */
    calls,
    /** All that anyone could have seen, in order. */
    shown: world.shown,
    /** The bot's messages in a channel or thread as they read now, without deleted ones. */
    view: (channel = world.directChat(OWNER).id) => world.history(channel).filter(({ from }) => from === BOT),
    close() {
      socket.drop();
      return close();
    },

    ...faults.controls,
  };
}
