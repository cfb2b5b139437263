// Requests over node:http. `fetch` would cost each service several megabytes, and takes no SOCKS proxy.
import http, { type Agent, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { version } from '../../package.json';
import { ChannelError, PLATFORM_FAULT } from './failure.ts';
import { proxyAgent, proxyFor } from './proxy.ts';

const DEADLINE_MS = 20_000;
const TCP_PROBE_MS = 15_000;
const SLOW_BYTES_PER_MS = 20;
/** Node sends none, and Meta's media host refuses a request without one. */
const USER_AGENT = `caraka/${version}`;

export interface Sending {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | Buffer;
  signal?: AbortSignal;
}

const transportOf = (url: string) => (url.startsWith('https:') ? https : http);

/** How long to wait for an answer to a request of this size. */
export const deadlineFor = (bytes = 0) => DEADLINE_MS + bytes / SLOW_BYTES_PER_MS;

/** Only the code: the underlying message could quote the address, and with it a token. */
export const unreachable = ({ code = 'no answer' }: { code?: string } = {}) =>
  new ChannelError({ kind: 'unreachable' }, code);

/** After a sleep or a change of network, the connections kept warm are as dead as the one that hung. */
export function dropIdleConnections(agent: Agent) {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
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

  async function open(url: string, { body, ...options }: Sending = {}) {
    const agent = await agentFor(url);
    const headers = { 'user-agent': USER_AGENT, ...options.headers };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const request = transportOf(url).request(url, { ...options, headers, agent });
      // A request's own timeout and signal take effect only once it has a socket, which a proxy may never give it.
      const deadline = setTimeout(giveUp, deadlineFor(body?.length));
      const onAbort = () => fail({ code: 'ABORT_ERR' });
      options.signal?.addEventListener('abort', onAbort);
      function stopWatching() {
        clearTimeout(deadline);
        options.signal?.removeEventListener('abort', onAbort);
      }
      function fail(error?: { code?: string }) {
        stopWatching();
        reject(unreachable(error));
      }
      function giveUp() {
        dropIdleConnections(agent);
        request.destroy();
        fail();
      }
      request.on('error', fail);
      request.on('response', (response) => {
        stopWatching();
        request.setTimeout(DEADLINE_MS, giveUp);
        resolve(response);
      });
      request.end(body);
    });
  }

  return {
    agentFor,

    /** The whole answer, whatever its status. */
    async request(url: string, sending?: Sending) {
      const response = await open(url, sending);
      const bytes = await buffer(response).catch((error) => Promise.reject(unreachable(error)));
      return { status: response.statusCode ?? 0, headers: response.headers, bytes };
    },

    /** A file as it arrives. */
    async download(url: string, headers?: OutgoingHttpHeaders) {
      const response = await open(url, { headers });
      const status = response.statusCode ?? 0;
      if (status === 200) return response;
      response.resume();
      throw new ChannelError(status >= 500 || status === 429 ? PLATFORM_FAULT : { kind: 'refused' }, `HTTP ${status}`);
    },
  };
}
