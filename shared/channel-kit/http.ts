// undici's `fetch`, set up for chat platforms: proxies, kept-alive connections, deadlines, and errors with no token.
// It is undici 6, because 7 costs each channel 5 MB more and a slower start. One channel's library needs 7.
import { buildConnector, type Dispatcher, Pool, type RequestInit, fetch as undiciFetch } from 'undici-6';
import { version } from '../../package.json';
import { SetupError } from '../base/errors.ts';
import { ChannelError, NO_ANSWER, SERVER_ERROR_FAILURE } from './failure.ts';
import { openTunnel, ProxyRefusal, proxyFor } from './proxy.ts';

const DEFAULT_DEADLINE_MS = 20_000;
const TCP_KEEP_ALIVE_DELAY_MS = 15_000;
/** How long an idle connection stays open. With undici's default of 4 s, most messages need a new TLS handshake. */
const KEEP_ALIVE_MS = 600_000;
/** The slowest upload speed that deadlines allow for. */
const MIN_UPLOAD_BYTES_PER_MS = 20;
const USER_AGENT = `caraka/${version}`;
/** Maps undici's obscure error codes to ones that users recognise in an error message. */
const READABLE_ERROR_CODES: Record<string, string> = {
  UND_ERR_SOCKET: 'ECONNRESET',
  UND_ERR_CONNECT_TIMEOUT: NO_ANSWER,
  UND_ERR_BODY_TIMEOUT: NO_ANSWER,
};

export interface RequestOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  signal?: AbortSignal;
}

/** The limits of one HTTP request: how long it may take, and a signal that cancels it early. */
export interface Limits {
  deadlineMs?: number;
  signal?: AbortSignal;
}

/** How long to wait for the response to a request of this size. */
export const deadlineFor = (bytes = 0) => DEFAULT_DEADLINE_MS + bytes / MIN_UPLOAD_BYTES_PER_MS;

/** Turns a network failure into a ChannelError. Only the code is kept: the message could quote a URL with a token. */
export function networkError(error: unknown): Error {
  const cause = (error instanceof TypeError && error.cause) || error;
  if (cause instanceof ChannelError || cause instanceof SetupError) return cause;
  const { code } = (cause ?? {}) as { code?: unknown };
  const reason = typeof code === 'string' ? (READABLE_ERROR_CODES[code] ?? code) : NO_ANSWER;
  return new ChannelError({ kind: 'unreachable' }, reason);
}

function downloadError(status: number) {
  const isTemporary = status >= 500 || status === 429;
  return new ChannelError(isTemporary ? SERVER_ERROR_FAILURE : { kind: 'refused' }, `HTTP ${status}`);
}

const withUserAgent = (headers: RequestOptions['headers'] = {}) =>
  Object.keys(headers).some((name) => name.toLowerCase() === 'user-agent')
    ? headers
    : { ...headers, 'user-agent': USER_AGENT };

function connectorFor(url: URL, proxy: string | undefined): buildConnector.connector {
  const connect = buildConnector({
    timeout: DEFAULT_DEADLINE_MS,
    keepAlive: true,
    keepAliveInitialDelay: TCP_KEEP_ALIVE_DELAY_MS,
  });
  if (!proxy) return connect;
  // undici's ProxyAgent does not support SOCKS, so connect through our own tunnel for every kind of proxy.
  return (options, done) => {
    openTunnel(proxy, url)
      .then((httpSocket) => {
        if (url.protocol === 'https:') connect({ ...options, httpSocket }, done);
        else done(null, httpSocket);
      })
      .catch((error) => done(error, null));
  };
}

/** What a channel's client for a platform's API is made from. */
export interface ClientOptions {
  token: string;
  apiRoot: string;
  proxy?: string;
  onBadToken?(): void;
}

export function createHttp(configuredProxy?: string) {
  const pools = new Map<string, Pool>();

  function poolFor(url: URL) {
    const existingPool = pools.get(url.origin);
    if (existingPool) return existingPool;
    const pool = new Pool(url.origin, {
      connect: connectorFor(url, proxyFor(url.href, configuredProxy)),
      keepAliveTimeout: KEEP_ALIVE_MS,
      // Turn off undici's timeout for response headers. `withDeadline` sets that limit separately for each call.
      headersTimeout: 0,
      bodyTimeout: DEFAULT_DEADLINE_MS,
    });
    pools.set(url.origin, pool);
    return pool;
  }

  /** Closes all connection pools. Requests in flight may finish, and later requests get new connections. */
  function dropIdleConnections() {
    for (const pool of pools.values()) void pool.close();
    pools.clear();
  }

  /** A `fetch` that follows redirects only if `init` says so. It has no deadline, so call it inside `withDeadline`. */
  async function fetch(url: string, init: Omit<RequestInit, 'headers'> & Pick<RequestOptions, 'headers'>) {
    const headers = withUserAgent(init.headers);
    // Forbid redirects for a streamed body. Otherwise undici keeps all of it in memory, in case it must be resent.
    const redirectMode = init.body instanceof ReadableStream ? 'error' : (init.redirect ?? 'manual');
    return undiciFetch(url, { ...init, headers, redirect: redirectMode, dispatcher: poolFor(new URL(url)) });
  }

  /**
   * Makes a request with undici's `request`, which takes about a millisecond less than `fetch`. It follows no redirect and
   * has no deadline, so call it inside `withDeadline`.
   */
  async function send(address: string, { method = 'GET', headers, body, signal }: RequestOptions) {
    const url = new URL(address);
    const responsePromise = poolFor(url).request({
      method: method as Dispatcher.HttpMethod,
      path: url.pathname + url.search,
      headers: withUserAgent(headers),
      body,
      signal,
    });
    // `request` acts on an abort only once it has a connection, and a proxy may never give it one.
    const response = await new Promise<Awaited<typeof responsePromise>>((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(new Error('aborted')));
      if (signal?.aborted) reject(new Error('aborted'));
      responsePromise.then(resolve, reject);
    });
    return {
      status: response.statusCode,
      headers: response.headers,
      bytes: Buffer.from(await response.body.arrayBuffer()),
    };
  }

  /** Runs `call` with a signal that aborts at the deadline, or as soon as the caller's signal does. */
  async function withDeadline<Result>(requestLimits: Limits, call: (signal: AbortSignal) => Promise<Result>) {
    const { deadlineMs = DEFAULT_DEADLINE_MS, signal } = requestLimits;
    const controller = new AbortController();
    const abort = () => controller.abort();
    const deadlineTimer = setTimeout(() => {
      // A timeout often follows a laptop's sleep or a change of network, which also kills the idle connections.
      dropIdleConnections();
      abort();
    }, deadlineMs);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    try {
      return await call(controller.signal);
    } finally {
      clearTimeout(deadlineTimer);
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Makes an HTTP request, and resolves to the response's status, headers and body. An error status does not throw. */
  function request(url: string, requestOptions: RequestOptions = {}) {
    const requestLimits = { deadlineMs: deadlineFor(requestOptions.body?.length), signal: requestOptions.signal };
    return withDeadline(requestLimits, (signal) => send(url, { ...requestOptions, signal })).catch((error) =>
      Promise.reject(networkError(error)),
    );
  }

  /** Resolves to a file's bytes as a stream. */
  async function download(url: string, headers?: RequestOptions['headers']): Promise<AsyncIterable<Uint8Array>> {
    const { status, body } = await withDeadline({}, (signal) => fetch(url, { headers, signal })).catch((cause) => {
      const error = networkError(cause);
      throw error instanceof ProxyRefusal ? downloadError(error.status) : error;
    });
    // Take the iterator now, which locks the stream. undici cancels an unlocked stream when its Response object is
    // garbage-collected.
    if (status === 200 && body) return body.values();
    await body?.cancel().catch(() => {});
    throw downloadError(status);
  }

  /** For a library that opens a WebSocket with undici. It connects as `fetch` does, through any proxy. */
  const dispatcher: Pick<Dispatcher, 'dispatch'> = {
    dispatch: (options, handler) => poolFor(new URL(`${options.origin}`)).dispatch(options, handler),
  };

  return { fetch, send, withDeadline, request, download, dispatcher };
}
