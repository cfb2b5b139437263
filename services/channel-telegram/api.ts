// The Bot API, with a deadline on every call and each failure as a ChannelError. No error from here holds the token.
// This file imports grammY's web build, so that its calls go through Caraka's own HTTP client and proxy.
import { Api, GrammyError, HttpError, InputFile, type RawApi } from 'grammy/web';
import { ChannelError, type Failure, SERVER_ERROR_FAILURE } from '../../shared/channel-kit/failure.ts';
import { createHttp, type Limits, networkError } from '../../shared/channel-kit/http.ts';

type MethodArgs<Method extends keyof RawApi> =
  Parameters<RawApi[Method]> extends [infer First, ...unknown[]] ? First : object;
type MethodResult<Method extends keyof RawApi> = Awaited<ReturnType<RawApi[Method]>>;

/** An error response from the Bot API. */
export class Refusal extends ChannelError {
  readonly code: number;
  /** The group's new chat id, set if Telegram upgraded the group to a supergroup. */
  readonly movedTo?: number;

  constructor(error: GrammyError) {
    super(classifyError(error), error.description);
    this.code = error.error_code;
    this.movedTo = error.parameters.migrate_to_chat_id;
  }
}

function classifyError({ error_code: code, description, parameters }: GrammyError): Failure {
  if (code === 429) return { kind: 'rate-limited', retryAfterMs: (parameters.retry_after ?? 1) * 1000 };
  if (code >= 500) return SERVER_ERROR_FAILURE;
  // Treat a revoked token as an outage, so that unsent messages are kept until the user sets a new token. The polling
  // loop tells the user about the token.
  if (code === 401) return { kind: 'unreachable' };
  if (code === 403) return { kind: 'held' };
  if (code === 413 || /file is too big/i.test(description)) return { kind: 'too-large' };
  if (/thread not found|TOPIC_(ID_INVALID|DELETED|CLOSED)/i.test(description)) return { kind: 'thread-gone' };
  if (/message to \w+ not found|message can't be (edited|deleted)|MESSAGE_ID_INVALID/i.test(description))
    return { kind: 'message-gone' };
  return { kind: 'refused' };
}

function asChannelError(error: unknown) {
  if (error instanceof GrammyError) return new Refusal(error);
  if (!(error instanceof HttpError)) return error;
  // During an outage, Telegram's web server answers with an HTML error page, which fails to parse as JSON.
  if (error.error instanceof SyntaxError) return new ChannelError({ kind: 'unreachable' }, 'invalid-json');
  return networkError(error.error);
}

export type BotApi = ReturnType<typeof openApi>;

export function openApi(token: string, apiRoot: string, proxy?: string) {
  const http = createHttp(proxy);
  // `call` sets a deadline for each request. grammY's own timeout is very long, so that it never fires first.
  const { raw: rawApi, config } = new Api(token, {
    apiRoot,
    timeoutSeconds: 3600,
    fetch: http.fetch,
    baseFetchConfig: { redirect: 'follow' },
  });
  // Send calls with `http.send`, which is faster than the `fetch` that grammY uses. Only uploads and redirected calls
  // still go through `fetch`.
  config.use(async (callByFetch, method, payload, signal) => {
    if (Object.values(payload).some((value) => value instanceof InputFile)) return callByFetch(method, payload, signal);
    const url = `${apiRoot}/bot${token}/${method}`;
    try {
      const { status, bytes } = await http.send(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(payload),
        signal: signal as AbortSignal | undefined,
      });
      if (status < 300 || status >= 400) return JSON.parse(bytes.toString());
    } catch (error) {
      throw new HttpError(`${method} failed`, error);
    }
    return callByFetch(method, payload, signal);
  });

  async function call<Method extends keyof RawApi>(method: Method, args: MethodArgs<Method>, limits: Limits = {}) {
    const apiMethod = rawApi[method] as (...callArgs: unknown[]) => Promise<MethodResult<Method>>;
    const takesNoArgs = method === 'getMe' || method === 'getWebhookInfo';
    try {
      return await http.withDeadline(limits, (signal) => (takesNoArgs ? apiMethod(signal) : apiMethod(args, signal)));
    } catch (error) {
      throw asChannelError(error);
    }
  }

  async function download(fileId: string) {
    const { file_path: path } = await call('getFile', { file_id: fileId });
    return http.download(`${apiRoot}/file/bot${token}/${path}`);
  }

  return { call, download };
}
