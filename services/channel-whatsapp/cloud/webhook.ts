// The HTTP server that Meta calls. A request's body is parsed only after its signature has been checked.
import { createHash, createHmac, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';

const MAX_BODY_BYTES = 3 * 2 ** 20;
const REQUEST_TIMEOUT_MS = 30_000;
/** If the gateway has not acknowledged a webhook in this time, Meta gets a 503 and sends it again later. */
const RECEIVE_TIMEOUT_MS = 10_000;
const MIN_WARNING_INTERVAL_MS = 60_000;

interface WebhookOptions {
  path: string;
  appSecret: string;
  verifyToken: string;
  /** Says why a request was refused, at most once a minute. */
  warn(reason: string): void;
  /** Resolves to true once the whole payload is handled, or to false to make Meta send it again later. */
  receive(payload: unknown): Promise<boolean>;
}

const sha256Of = (text: string) => createHash('sha256').update(text).digest();
const safeEqual = (a: string, b: string) => timingSafeEqual(sha256Of(a), sha256Of(b));

/** Reads a request's body. Undefined if the body is too large. */
async function readRequestBody(request: IncomingMessage) {
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return;
  const chunks: Buffer[] = [];
  let receivedByteCount = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    receivedByteCount += chunk.length;
    if (receivedByteCount > MAX_BODY_BYTES) return;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function createWebhook({ path, appSecret, verifyToken, warn, receive }: WebhookOptions) {
  let lastWarnedAt = 0;

  /** Anyone can send a bad request, so the warning is rate-limited to keep the log from filling up. */
  function refuse(status: number, reason: string): [number] {
    if (Date.now() - lastWarnedAt > MIN_WARNING_INTERVAL_MS) {
      lastWarnedAt = Date.now();
      warn(reason);
    }
    return [status];
  }

  async function answerRequest(request: IncomingMessage): Promise<[status: number, body?: string]> {
    const { pathname, searchParams: query } = new URL(request.url ?? '', 'http://localhost');
    if (pathname !== path) return [404];
    if (request.method === 'GET') {
      const isValidSubscribeRequest =
        query.get('hub.mode') === 'subscribe' && safeEqual(query.get('hub.verify_token') ?? '', verifyToken);
      return isValidSubscribeRequest ? [200, query.get('hub.challenge') ?? ''] : refuse(403, 'wrong verify token');
    }
    if (request.method !== 'POST') return [405];
    const body = await readRequestBody(request);
    if (!body) return refuse(413, 'too large');
    const signature = `sha256=${createHmac('sha256', appSecret).update(body).digest('hex')}`;
    if (!safeEqual(`${request.headers['x-hub-signature-256']}`, signature))
      return refuse(401, 'wrong signature: is the app secret right?');
    const isHandledPromise = receive(JSON.parse(body.toString()));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(resolve, RECEIVE_TIMEOUT_MS, [503]);
      isHandledPromise.then((isHandled) => resolve([isHandled ? 200 : 503]), reject).finally(() => clearTimeout(timer));
    });
  }

  return createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS },
    async (request, response) => {
      // Log only the error's name, because its message could quote the body.
      const [status, body] = await answerRequest(request).catch((error) => refuse(400, error.name));
      // Close the connection after a refusal, so that the unread rest of the body is not waited for.
      if (status !== 200) response.shouldKeepAlive = false;
      response.writeHead(status, { 'content-type': 'text/plain', 'x-content-type-options': 'nosniff' }).end(body);
    },
  );
}
