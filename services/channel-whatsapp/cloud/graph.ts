// Meta's Graph API, for the service and for set-up. The token travels in a header, so no error holds it.
import { randomUUID } from 'node:crypto';
import { ChannelError, PLATFORM_FAULT } from '../../../shared/channel-kit/failure.ts';
import { createHttp, type Sending } from '../../../shared/channel-kit/http.ts';

const VERSION = 'v25.0';
const MEDIA_ORIGIN = 'https://lookaside.fbsbx.com';

/** As it comes in an answer, and in a failed status. */
export interface Complaint {
  code: number;
  message?: string;
  title?: string;
  error_data?: { details?: string };
}

export const reasonOf = ({ code, message, title, error_data }: Complaint) =>
  `${error_data?.details ?? message ?? title ?? 'error'} (${code})`;

/** Meta answered, and said no. */
export class GraphError extends Error {
  readonly code: number;

  constructor(
    readonly status: number,
    complaint: Complaint,
  ) {
    super(reasonOf(complaint));
    this.code = complaint.code;
  }
}

type Health = { health_status?: { entities?: { entity_type: string; id?: string }[] } };
type Subscriptions = { data: { whatsapp_business_api_data?: { id: string } }[] };

function parsed(body: string) {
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
    const answer = parsed(`${bytes}`);
    if (answer?.error) throw new GraphError(status, answer.error);
    if (answer && status === 200) return answer;
    throw new ChannelError(status === 413 ? { kind: 'too-large' } : PLATFORM_FAULT, `HTTP ${status}`);
  }

  return {
    /** With `appsecret_proof`, the call also proves the app secret. */
    describeNumber: (query: Record<string, string> = {}, signal?: AbortSignal) =>
      call<{ display_phone_number: string }>(
        `${phoneNumberId}?${new URLSearchParams({ fields: 'display_phone_number', ...query })}`,
        { signal },
      ),

    /** The number's business account, and whether the token's app is subscribed to it. */
    async findSubscription(signal?: AbortSignal) {
      // Of a number's fields, only this one names its account and the app.
      const { health_status: health } = await call<Health>(`${phoneNumberId}?fields=health_status`, { signal });
      const [account, app] = ['WABA', 'APP'].map((type) => health?.entities?.find((it) => it.entity_type === type)?.id);
      if (!account || !app) throw new ChannelError({ kind: 'refused' }, 'Meta did not name the account');
      const { data } = await call<Subscriptions>(`${account}/subscribed_apps`, { signal });
      return { account, subscribed: data.some((it) => it.whatsapp_business_api_data?.id === app) };
    },

    subscribe: (account: string, signal?: AbortSignal) =>
      call(`${account}/subscribed_apps`, { method: 'POST', signal }),

    message: <Answer>(fields: object) =>
      call<Answer>(`${phoneNumberId}/messages`, {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ messaging_product: 'whatsapp', ...fields }),
      }),

    /** Resolves to the media's id. The name that the user sees goes in the message. */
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
