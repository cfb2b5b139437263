// Discord's REST API, with one attempt for each call and each failure as a ChannelError. No error holds the token.
import { API, RESTJSONErrorCodes as Code } from '@discordjs/core/http-only';
import { DiscordAPIError, HTTPError, RateLimitError, REST, type RESTOptions } from '@discordjs/rest';
import { ChannelError, type Failure, SERVER_ERROR_FAILURE } from '../../../shared/channel-kit/failure.ts';
import { type ClientOptions, createHttp, deadlineFor, networkError } from '../../../shared/channel-kit/http.ts';

const ATTACHMENT_ORIGINS = ['https://cdn.discordapp.com', 'https://media.discordapp.net'];
const NO_SHARED_SERVER_CODE = 50278;

/** An error response from Discord's API. */
export class Refusal extends ChannelError {
  readonly status: number;
  readonly code: number;

  constructor(error: DiscordAPIError) {
    // Use the library's error message where there is one, because it lists each field that Discord rejected.
    super(classifyError(error), typeof error.code === 'number' ? error.message : `HTTP ${error.status}`);
    this.status = error.status;
    this.code = Number(error.code);
  }
}

export const isRefusalWithCode = (error: unknown, ...codes: number[]) =>
  error instanceof Refusal && codes.includes(error.code);

function classifyError({ status, code }: DiscordAPIError): Failure {
  // Treat a revoked token as an outage, so that unsent messages are kept until the user sets a new token. `onBadToken`
  // tells the user.
  if (status === 401) return { kind: 'unreachable' };
  if (status === 413 || code === Code.RequestEntityTooLarge) return { kind: 'too-large' };
  // Discord's own errors have a numeric code. An error without one came from a proxy or a firewall.
  if (typeof code !== 'number') return SERVER_ERROR_FAILURE;
  if (code === Code.CannotSendMessagesToThisUser || code === NO_SHARED_SERVER_CODE) return { kind: 'held' };
  if (code === Code.UnknownMessage || code === Code.MaximumNumberOfEditsToMessagesOlderThanOneHourReached)
    return { kind: 'message-gone' };
  return { kind: 'refused' };
}

function asChannelError(error: unknown) {
  if (error instanceof DiscordAPIError) return new Refusal(error);
  if (error instanceof HTTPError) return new ChannelError(SERVER_ERROR_FAILURE, `HTTP ${error.status}`);
  // `fetch` throws a TypeError with a cause when the connection breaks while a response is being read.
  if (error instanceof TypeError && error.cause) return networkError(error);
  if (!(error instanceof RateLimitError)) return error;
  return new ChannelError({ kind: 'rate-limited', retryAfterMs: error.retryAfter || error.timeToReset });
}

function uploadSizeInBytes(body: unknown) {
  if (!(body instanceof FormData)) return 0;
  return [...body.values()].reduce((sum, part) => sum + (typeof part === 'string' ? part.length : part.size), 0);
}

export type Client = ReturnType<typeof createClient>;

export function createClient({ token, apiRoot, proxy, onBadToken }: ClientOptions) {
  const http = createHttp(proxy);

  // Sends the REST library's requests with our own deadline, which grows with the upload's size. The library's fixed
  // timeout is too short for large files.
  const makeRequest: RESTOptions['makeRequest'] = (url, init) => {
    const headers = init.headers as Record<string, string>;
    return http
      .withDeadline({ deadlineMs: deadlineFor(uploadSizeInBytes(init.body)) }, (signal) =>
        http.fetch(url, { method: init.method, body: init.body, headers, signal }),
      )
      .catch((error) => Promise.reject(networkError(error)));
  };

  function createApi() {
    // Turn off the library's retries and rate-limit waits, because channel-kit's retrier does both.
    const restClient = new REST({ api: apiRoot, makeRequest, retries: 0, rejectOnRateLimit: () => true }).setToken(
      token,
    );
    const originalRequest = restClient.request.bind(restClient);
    restClient.request = (options) =>
      originalRequest(options).catch((error) => {
        if (error instanceof DiscordAPIError && error.status === 401 && options.auth !== false) onBadToken?.();
        throw asChannelError(error);
      });
    return new API(restClient);
  }

  /** Downloads an attachment. The bot's token is not sent, and a URL outside Discord is refused. */
  async function download(url: string) {
    const { origin: urlOrigin } = new URL(url);
    if (![...ATTACHMENT_ORIGINS, new URL(apiRoot).origin].includes(urlOrigin))
      throw new ChannelError({ kind: 'refused' }, `${urlOrigin} is not Discord`);
    return http.download(url);
  }

  return {
    token,
    proxy,
    api: createApi(),
    /**
     * A second API client, used only for previews. Each client queues its calls, so sharing one would let a preview
     * delay a card.
     */
    previewApi: createApi(),
    download,
  };
}
