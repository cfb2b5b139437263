// A client for Meta's Graph API. The token is sent in a header, so no error that quotes a URL can leak it.
import { randomUUID } from 'node:crypto';
import { ChannelError, PLATFORM_FAULT } from '../../../shared/channel-kit/failure.ts';
import { createHttp, type Sending } from '../../../shared/channel-kit/http.ts';

const VERSION = 'v25.0';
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

type Health = { health_status?: { entities?: { entity_type: string; id?: string }[] } };
type Subscriptions = { data: { whatsapp_business_api_data?: { id: string } }[] };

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

  /** Throws a GraphError, or a ChannelError if Meta was not reached. */
  async function call<Answer>(path: string, given: Sending = {}): Promise<Answer> {
    const headers = { ...given.headers, authorization };
    const method = given.method ?? (given.body ? 'POST' : 'GET');
    const { status, bytes } = await http.request(`${apiRoot}/${VERSION}/${path}`, { ...given, method, headers });
    const answer = tryParseJson(`${bytes}`);
    if (answer?.error) throw new GraphError(status, answer.error);
    if (answer && status === 200) return answer;
    throw new ChannelError(status === 413 ? { kind: 'too-large' } : PLATFORM_FAULT, `HTTP ${status}`);
  }

  return {
    /** Fetches the phone number. If `query` has an `appsecret_proof`, Meta also checks the app secret. */
    describeNumber: (query: Record<string, string> = {}, signal?: AbortSignal) =>
      call<{ display_phone_number: string }>(
        `${phoneNumberId}?${new URLSearchParams({ fields: 'display_phone_number', ...query })}`,
        { signal },
      ),

    /** The number's business account, and whether the token's app is subscribed to it. */
    async findSubscription(signal?: AbortSignal) {
      // `health_status` is the only field of a phone number that names its business account and the app.
      const { health_status: health } = await call<Health>(`${phoneNumberId}?fields=health_status`, { signal });
      const [account, app] = ['WABA', 'APP'].map((type) => health?.entities?.find((it) => it.entity_type === type)?.id);
      if (!account || !app) throw new ChannelError({ kind: 'refused' }, 'Meta did not name the account');
      const { data } = await call<Subscriptions>(`${account}/subscribed_apps`, { signal });
      return { account, subscribed: data.some((it) => it.whatsapp_business_api_data?.id === app) };
    },

    subscribe: (account: string, signal?: AbortSignal) =>
      call(`${account}/subscribed_apps`, { method: 'POST', signal }),

    sendMessage: <Answer>(fields: object) =>
      call<Answer>(`${phoneNumberId}/messages`, {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ messaging_product: 'whatsapp', ...fields }),
      }),

    /** Resolves to the media's id. The file name that the user sees is sent later, with the message. */
    async upload(bytes: Buffer, mime: string) {
      const boundary = randomUUID();
      const part = (name: string) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
      const head = `${part('messaging_product')}\r\n\r\nwhatsapp\r\n${part('type')}\r\n\r\n${mime}\r\n${part('file')}; filename="file"\r\nContent-Type: ${mime}\r\n\r\n`;
      const { id } = await call<{ id: string }>(`${phoneNumberId}/media`, {
        headers: { 'content-type': `multipart/form-data; boundary=${boundary}` },
        body: Buffer.concat([Buffer.from(head), bytes, Buffer.from(`\r\n--${boundary}--\r\n`)]),
      });
      return id;
    },

    async download(media: string) {
      const url = new URL((await call<{ url: string }>(encodeURIComponent(media))).url);
      // The download needs the token, which only Meta may see.
      if (url.origin !== MEDIA_ORIGIN && url.origin !== new URL(apiRoot).origin)
        throw new ChannelError({ kind: 'refused' }, `the file is at ${url.host}, which is not Meta's media host`);
      return http.download(url.href, { authorization });
    },
  };
}
