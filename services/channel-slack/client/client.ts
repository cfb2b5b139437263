// Slack's Web API, with one attempt for each call and each failure as a ChannelError. No error holds the token.
import {
  type FetchFunction,
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from '@slack/web-api';
import { ChannelError, type Failure, SERVER_ERROR_FAILURE } from '../../../shared/channel-kit/failure.ts';
import { type ClientOptions, createHttp, networkError } from '../../../shared/channel-kit/http.ts';

const BAD_TOKEN_CODES = [
  'invalid_auth',
  'not_authed',
  'not_allowed_token_type',
  'account_inactive',
  'token_revoked',
  'token_expired',
];
const RATE_LIMITED_FAILURE: Failure = { kind: 'rate-limited', retryAfterMs: 1000 };
const FAILURES_BY_CODE: Record<string, Failure> = {
  internal_error: SERVER_ERROR_FAILURE,
  fatal_error: SERVER_ERROR_FAILURE,
  service_unavailable: SERVER_ERROR_FAILURE,
  request_timeout: SERVER_ERROR_FAILURE,
  ratelimited: RATE_LIMITED_FAILURE,
  rate_limited: RATE_LIMITED_FAILURE,
  invalid_blocks: { kind: 'format-refused' },
  msg_blocks_too_long: { kind: 'format-refused' },
  msg_too_long: { kind: 'format-refused' },
  message_not_found: { kind: 'message-gone' },
  cant_update_message: { kind: 'message-gone' },
  edit_window_closed: { kind: 'message-gone' },
  thread_not_found: { kind: 'thread-gone' },
  cannot_reply_to_message: { kind: 'thread-gone' },
  restricted_action_thread_locked: { kind: 'thread-gone' },
  restricted_action_non_threadable_channel: { kind: 'thread-gone' },
  file_upload_size_restricted: { kind: 'too-large' },
};

/** Slack's libraries would print to the console, and their debug lines hold chat text. */
export const SILENT_LOGGER: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** An error response from Slack's API. `code` is Slack's name for the error, such as `not_in_channel`. */
export class Refusal extends ChannelError {
  constructor(readonly code: string) {
    // Treat a revoked token as an outage, so that unsent messages are kept until the user sets a new token.
    super(
      BAD_TOKEN_CODES.includes(code) ? { kind: 'unreachable' } : (FAILURES_BY_CODE[code] ?? { kind: 'refused' }),
      code,
    );
  }
}

export const isRefusalWithCode = (error: unknown, ...codes: string[]) =>
  error instanceof Refusal && codes.includes(error.code);
export const isBadToken = (error: unknown) => isRefusalWithCode(error, ...BAD_TOKEN_CODES);

export function asChannelError(error: unknown) {
  if (error instanceof ChannelError) return error;
  if (error instanceof WebAPIRequestError) return networkError(error.original);
  if (error instanceof WebAPIRateLimitedError)
    return new ChannelError({ kind: 'rate-limited', retryAfterMs: error.retryAfter * 1000 });
  if (error instanceof WebAPIHTTPError) return new ChannelError(SERVER_ERROR_FAILURE, `HTTP ${error.statusCode}`);
  if (!(error instanceof WebAPIPlatformError)) return error;
  // The library reports any body that is not JSON, such as a Wi-Fi login page, as an error code.
  const isCode = typeof error.data.error === 'string' && /^\w{1,80}$/.test(error.data.error);
  return isCode ? new Refusal(error.data.error) : new ChannelError({ kind: 'unreachable' }, 'not an answer from Slack');
}

export type Client = ReturnType<typeof createClient>;

/** `token` is the bot's, or for the socket the app's. */
export function createClient({ token, apiRoot, proxy, onBadToken }: ClientOptions) {
  const http = createHttp(proxy);

  const fetch: FetchFunction = async (url, { method, headers: requestHeaders, body } = {}) => {
    const { status, headers, bytes } = await http.request(`${url}`, {
      method,
      headers: requestHeaders,
      body: body as string,
    });
    // The library gives up for good on a 429 that names no delay, as one from a proxy may not.
    if (status === 429 && !/^\d+$/.test(`${headers['retry-after']}`)) throw new ChannelError(RATE_LIMITED_FAILURE);
    const headerEntries = Object.entries(headers).map(([name, value]): [string, string] => [name, `${value}`]);
    return {
      url: `${url}`,
      ok: status === 200,
      status,
      statusText: '',
      headers: { get: (name) => headers[name]?.toString() ?? null, entries: () => headerEntries },
      text: async () => bytes.toString(),
      json: async () => JSON.parse(bytes.toString()),
      arrayBuffer: async () => new Uint8Array(bytes).buffer,
    };
  };

  // Turn off the library's retries and rate-limit waits. It would post a message again without looking for it first.
  const libraryOptions = { slackApiUrl: apiRoot, fetch, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };

  class Api extends WebClient {
    override apiCall(method: string, options?: Record<string, unknown>) {
      return super.apiCall(method, options).catch((cause) => {
        const error = asChannelError(cause);
        if (isBadToken(error)) onBadToken?.();
        throw error;
      });
    }
  }

  /** Downloads a file. That takes the token, so an address outside Slack is refused. */
  async function download(url: string) {
    const { origin } = new URL(url);
    const root = new URL(apiRoot);
    if (origin !== root.origin && origin !== `https://files.${root.host}`)
      throw new ChannelError({ kind: 'refused' }, `${origin} is not Slack`);
    return http.download(url, { authorization: `Bearer ${token}` });
  }

  return { token, http, libraryOptions, download, api: new Api(token, { ...libraryOptions, logger: SILENT_LOGGER }) };
}
