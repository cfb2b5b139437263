// A client for Meta's Graph API. The token is sent in a header, so no error that quotes a URL can leak it.
import { randomUUID } from 'node:crypto';
import { ChannelError, SERVER_ERROR_FAILURE } from '../../../shared/channel-kit/failure.ts';
import { createHttp, type RequestOptions } from '../../../shared/channel-kit/http.ts';

const API_VERSION = 'v25.0';
const MEDIA_ORIGIN = 'https://lookaside.fbsbx.com';

/** Meta's description of an error, in an API response or in the status of a failed message. */
export interface ApiError {
  code: number;
  message?: string;
  title?: string;
  error_data?: { details?: string };
}

export const reasonOf = ({ code, message, title, error_data }: ApiError) =>
  `${error_data?.details ?? message ?? title ?? 'error'} (${code})`;

/** An error response from the Graph API. */
export class GraphError extends Error {
  readonly code: number;

  constructor(
    readonly status: number,
    apiError: ApiError,
  ) {
    super(reasonOf(apiError));
    this.code = apiError.code;
  }
}

type HealthStatusResponse = { health_status?: { entities?: { entity_type: string; id?: string }[] } };
type SubscribedAppsResponse = { data: { whatsapp_business_api_data?: { id: string } }[] };

function tryParseJson(body: string) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export type Graph = ReturnType<typeof openGraph>;

export function openGraph(account: { apiRoot: string; phoneNumberId: string; token: string; proxy?: string }) {
  const { apiRoot, phoneNumberId, token, proxy } = account;
  const http = createHttp(proxy);
  const authorization = `Bearer ${token}`;

  /** Calls the Graph API. Throws a GraphError if Meta refuses, or a ChannelError if Meta was not reached. */
  async function callApi<ResponseBody>(path: string, options: RequestOptions = {}): Promise<ResponseBody> {
    const headers = { ...options.headers, authorization };
    const method = options.method ?? (options.body ? 'POST' : 'GET');
    const { status, bytes } = await http.request(`${apiRoot}/${API_VERSION}/${path}`, { ...options, method, headers });
    const responseBody = tryParseJson(`${bytes}`);
    if (responseBody?.error) throw new GraphError(status, responseBody.error);
    if (responseBody && status === 200) return responseBody;
    throw new ChannelError(status === 413 ? { kind: 'too-large' } : SERVER_ERROR_FAILURE, `HTTP ${status}`);
  }

  return {
    /** Fetches the phone number. If `query` has an `appsecret_proof`, Meta also checks the app secret. */
    describeNumber: (query: Record<string, string> = {}, signal?: AbortSignal) =>
      callApi<{ display_phone_number: string }>(
        `${phoneNumberId}?${new URLSearchParams({ fields: 'display_phone_number', ...query })}`,
        { signal },
      ),

    /** The number's business account, and whether the token's app is subscribed to it. */
    async findSubscription(signal?: AbortSignal) {
      // `health_status` is the only field of a phone number that names its business account and the app.
      const { health_status: health } = await callApi<HealthStatusResponse>(`${phoneNumberId}?fields=health_status`, {
        signal,
      });
      const [businessAccountId, appId] = ['WABA', 'APP'].map(
        (type) => health?.entities?.find((entry) => entry.entity_type === type)?.id,
      );
      if (!businessAccountId || !appId) throw new ChannelError({ kind: 'refused' }, 'Meta did not name the account');
      const { data } = await callApi<SubscribedAppsResponse>(`${businessAccountId}/subscribed_apps`, { signal });
      return {
        account: businessAccountId,
        subscribed: data.some((entry) => entry.whatsapp_business_api_data?.id === appId),
      };
    },

    subscribe: (businessAccountId: string, signal?: AbortSignal) =>
      callApi(`${businessAccountId}/subscribed_apps`, { method: 'POST', signal }),

    sendMessage: <ResponseBody>(fields: object) =>
      callApi<ResponseBody>(`${phoneNumberId}/messages`, {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ messaging_product: 'whatsapp', ...fields }),
      }),

    /** Resolves to the media's id. The file name that the user sees is sent later, with the message. */
    async upload(bytes: Buffer, mime: string) {
      const boundary = randomUUID();
      const partHeader = (name: string) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
      const formPrefix = `${partHeader('messaging_product')}\r\n\r\nwhatsapp\r\n${partHeader('type')}\r\n\r\n${mime}\r\n${partHeader('file')}; filename="file"\r\nContent-Type: ${mime}\r\n\r\n`;
      const { id } = await callApi<{ id: string }>(`${phoneNumberId}/media`, {
        headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
        body: Buffer.concat([Buffer.from(formPrefix), bytes, Buffer.from(`\r\n--${boundary}--\r\n`)]),
      });
      return id;
    },

    async download(mediaId: string) {
      const url = new URL((await callApi<{ url: string }>(encodeURIComponent(mediaId))).url);
      // Download only from Meta's own hosts, because the request carries the access token.
      if (url.origin !== MEDIA_ORIGIN && url.origin !== new URL(apiRoot).origin)
        throw new ChannelError({ kind: 'refused' }, `the file is at ${url.host}, which is not Meta's media host`);
      return http.download(url.href, { authorization });
    },
  };
}
