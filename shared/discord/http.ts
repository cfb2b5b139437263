// Requests over node:http, which takes the same proxy agents as the socket and is far lighter than undici.
import http, { type Agent, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import type { RESTOptions, ResponseLike } from '@discordjs/rest';
import { ChannelError } from '../channel/failure.ts';
import { proxyAgent, proxyFor } from '../channel/proxy.ts';

const DEADLINE_MS = 15_000;
const TCP_PROBE_MS = 15_000;
/** An upload gets the deadline, and as long again as it needs at this speed. */
const SLOW_BYTES_PER_MS = 20;

interface Sending {
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer;
}

const transportOf = (url: string) => (url.startsWith('https:') ? https : http);

/** The underlying message could quote the address, and with it an interaction's token. */
const unreachable = ({ code }: { code?: string }) => new ChannelError({ kind: 'unreachable' }, code ?? 'no answer');

async function encode(body: unknown): Promise<Sending> {
  if (!body) return {};
  if (typeof body === 'string') return { body: Buffer.from(body) };
  const form = new Response(body as FormData);
  return { headers: Object.fromEntries(form.headers), body: Buffer.from(await form.arrayBuffer()) };
}

export function createHttp(configuredProxy?: string) {
  const agents = new Map<string, Promise<Agent> | Agent>();

  function agentFor(url: string) {
    const { origin } = new URL(url);
    const proxy = proxyFor(url, configuredProxy);
    const direct = () => new (transportOf(url).Agent)({ keepAlive: true, keepAliveMsecs: TCP_PROBE_MS });
    const agent = agents.get(origin) ?? (proxy ? proxyAgent(proxy) : direct());
    agents.set(origin, agent);
    return agent;
  }

  async function open(url: string, { method, headers, body }: Sending = {}) {
    const agent = await agentFor(url);
    return new Promise<IncomingMessage>((resolve, reject) => {
      const request = transportOf(url).request(url, { method, headers, agent });
      const deadline = setTimeout(giveUp, DEADLINE_MS + (body?.length ?? 0) / SLOW_BYTES_PER_MS);
      function giveUp() {
        // After a sleep or a change of network, the connections kept warm are as dead as the one that hung.
        for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
        request.destroy();
        reject(unreachable({}));
      }
      request.on('error', (error: NodeJS.ErrnoException) => {
        clearTimeout(deadline);
        reject(unreachable(error));
      });
      request.on('response', (response) => {
        clearTimeout(deadline);
        request.setTimeout(DEADLINE_MS, giveUp);
        resolve(response);
      });
      request.end(body);
    });
  }

  const makeRequest: RESTOptions['makeRequest'] = async (url, init) => {
    const { headers, body } = await encode(init.body);
    const response = await open(url, {
      method: init.method,
      headers: { ...(init.headers as object), ...headers },
      body,
    });
    const bytes = await buffer(response).catch((error) => Promise.reject(unreachable(error)));
    const status = response.statusCode ?? 0;
    const header = (name: string) => response.headers[name.toLowerCase()]?.toString() ?? null;
    // Only what the library reads: the global Response and Headers would load undici.
    return {
      status,
      statusText: response.statusMessage ?? '',
      ok: status >= 200 && status < 300,
      headers: { get: header, has: (name: string) => header(name) !== null },
      json: async () => JSON.parse(`${bytes}`),
      arrayBuffer: async () => new Uint8Array(bytes).buffer,
    } as ResponseLike;
  };

  return { open, makeRequest };
}
