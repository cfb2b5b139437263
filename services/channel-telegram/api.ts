// The Bot API, with a deadline on every call and failures as the kit knows them. No error from here holds the token.
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Api, GrammyError, HttpError, type RawApi } from 'grammy';
import { ChannelError, type Failure } from '../../shared/channel/failure.ts';
import { proxyAgent, proxyFor } from '../../shared/channel/proxy.ts';

const DEADLINE_MS = 20_000;
const TCP_PROBE_MS = 15_000;

type Args<Method extends keyof RawApi> =
  Parameters<RawApi[Method]> extends [infer First, ...unknown[]] ? First : object;
type Answer<Method extends keyof RawApi> = Awaited<ReturnType<RawApi[Method]>>;

/** Telegram answered, and said no. */
export class Refusal extends ChannelError {
  readonly code: number;
  /** The chat's new id, if it became a supergroup. */
  readonly movedTo?: number;

  constructor(error: GrammyError) {
    super(classify(error), error.description);
    this.code = error.error_code;
    this.movedTo = error.parameters.migrate_to_chat_id;
  }
}

function classify({ error_code: code, description, parameters }: GrammyError): Failure {
  if (code === 429) return { kind: 'rate-limited', retryAfterMs: (parameters.retry_after ?? 1) * 1000 };
  // A revoked token ends the poller, and what waits to be sent is kept for the next one.
  if (code >= 500 || code === 401) return { kind: 'unreachable' };
  if (code === 403) return { kind: 'held' };
  if (code === 413 || /file is too big/i.test(description)) return { kind: 'too-large' };
  if (/thread not found|TOPIC_(ID_INVALID|DELETED|CLOSED)/i.test(description)) return { kind: 'thread-gone' };
  if (/message to \w+ not found|message can't be (edited|deleted)|MESSAGE_ID_INVALID/i.test(description))
    return { kind: 'message-gone' };
  return { kind: 'refused' };
}

/** The underlying message would quote the address, and with it the token. */
function unreachable(cause: unknown) {
  const { code, type } = (cause ?? {}) as { code?: string; type?: string };
  return new ChannelError({ kind: 'unreachable' }, type === 'aborted' ? 'no answer' : (code ?? type ?? 'no answer'));
}

export type BotApi = Awaited<ReturnType<typeof openApi>>;

export async function openApi(token: string, apiRoot: string, configuredProxy?: string) {
  const transport = apiRoot.startsWith('https:') ? https : http;
  const proxy = proxyFor(apiRoot, configuredProxy);
  const agent = proxy
    ? await proxyAgent(proxy)
    : new transport.Agent({ keepAlive: true, keepAliveMsecs: TCP_PROBE_MS });
  const { raw } = new Api(token, { apiRoot, timeoutSeconds: 3600, baseFetchConfig: { agent } });

  /** After a sleep or a change of network, the connections kept warm are as dead as the one that hung. */
  function dropIdleConnections() {
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  }

  async function call<Method extends keyof RawApi>(
    method: Method,
    args: Args<Method>,
    { deadlineMs = DEADLINE_MS, signal }: { deadlineMs?: number; signal?: AbortSignal } = {},
  ) {
    const ended = new AbortController();
    const end = () => ended.abort();
    const deadline = setTimeout(() => {
      dropIdleConnections();
      end();
    }, deadlineMs);
    signal?.addEventListener('abort', end);
    const invoke = raw[method] as (...given: unknown[]) => Promise<Answer<Method>>;
    try {
      return await (method === 'getMe' ? invoke(ended.signal) : invoke(args, ended.signal));
    } catch (error) {
      if (error instanceof GrammyError) throw new Refusal(error);
      throw error instanceof HttpError ? unreachable(error.error) : error;
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', end);
    }
  }

  async function download(fileId: string) {
    const { file_path: path } = await call('getFile', { file_id: fileId });
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const request = transport.get(`${apiRoot}/file/bot${token}/${path}`, { agent, timeout: DEADLINE_MS }, resolve);
      request.on('timeout', () => request.destroy()).on('error', (error) => reject(unreachable(error)));
    });
    const status = response.statusCode ?? 0;
    if (status === 200) return response;
    response.resume();
    throw new ChannelError({ kind: status >= 500 || status === 429 ? 'unreachable' : 'refused' }, `HTTP ${status}`);
  }

  return { call, download };
}
