// One HTTP request. `fetch` would cost the service several megabytes, and takes no SOCKS proxy.
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { ChannelError } from '../channel/failure.ts';
import { proxyAgent, proxyFor } from '../channel/proxy.ts';

/** How long a connection may be silent, so a large file has all the time that it needs. */
const SILENCE_MS = 20_000;
const TCP_PROBE_MS = 15_000;

export interface Request {
  headers?: OutgoingHttpHeaders;
  /** With a body it is a POST. */
  body?: string | Buffer;
  signal?: AbortSignal;
}

export const unreachable = (error: NodeJS.ErrnoException) =>
  new ChannelError({ kind: 'unreachable' }, error.code ?? error.message);

export function createHttp(configuredProxy?: string) {
  const agents = new Map<string, Promise<http.Agent> | http.Agent>();

  return async function request(url: URL, { headers, body, signal }: Request = {}) {
    const transport = url.protocol === 'https:' ? https : http;
    if (!agents.has(url.origin)) {
      const proxy = proxyFor(url.origin, configuredProxy);
      const direct = { keepAlive: true, keepAliveMsecs: TCP_PROBE_MS };
      agents.set(url.origin, proxy ? proxyAgent(proxy) : new transport.Agent(direct));
    }
    const agent = await agents.get(url.origin);
    return new Promise<IncomingMessage>((resolve, reject) => {
      const options = { method: body ? 'POST' : 'GET', headers, agent, signal, timeout: SILENCE_MS };
      const sent = transport.request(url, options, resolve);
      sent.on('error', (error) => reject(unreachable(error)));
      sent.on('timeout', () => {
        // After a sleep, the connections kept warm are as dead as this one.
        for (const socket of Object.values(agent?.freeSockets ?? {}).flat()) socket?.destroy();
        sent.destroy(new Error('no answer'));
      });
      sent.end(body);
    });
  };
}

/** The response, if it is the file that was asked for. */
export function fileIn(response: IncomingMessage) {
  const status = response.statusCode ?? 0;
  if (status === 200) return response;
  response.resume();
  throw new ChannelError({ kind: status >= 500 || status === 429 ? 'unreachable' : 'refused' }, `HTTP ${status}`);
}
