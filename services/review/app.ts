// The HTTP routes. A proxy may serve them under a path of its own, and may or may not take that path off.
import { promisify } from 'node:util';
import { gzip, gzipSync } from 'node:zlib';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HEALTH_ANSWER } from '../../shared/runtime/review.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { drawCardText } from '../../shared/web/markdown.ts';
import { type Call, createCalls } from './calls.ts';
import type { Failure } from './common/api.ts';
import { reviewTexts } from './common/texts.ts';
import { createGuard } from './guard.ts';
import { CallFailure } from './source/failure.ts';
import type { Gateway } from './source/gateway.ts';
import { contentSecurityPolicy, drawDocument } from './view/document.ts';

const MAX_BODY_BYTES = 32 * 1024;
const MAX_COMMENTS_BODY_BYTES = 1024 * 1024;

const SECURITY_HEADERS = {
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const STATUS_BY_FAILURE = { 'signed-out': 401, refused: 403, unavailable: 503 } as const;

const tokenOf = ({ req }: Context) => /^Bearer ([!-~]{1,256})$/.exec(req.header('Authorization') ?? '')?.[1];

/** Hono's own middleware compresses through web streams, which take a new process tens of milliseconds to load. */
async function sendCompressed(context: Context, type: string, text: string, compressed?: Uint8Array<ArrayBuffer>) {
  const headers = { 'Content-Type': `${type}; charset=utf-8` };
  if (!/\bgzip\b/.test(context.req.header('Accept-Encoding') ?? '')) return context.body(text, 200, headers);
  return context.body(compressed ?? (await promisify(gzip)(text)), 200, { ...headers, 'Content-Encoding': 'gzip' });
}

export function createApp({ config, log, channels }: Service, gateway: Gateway, url: string) {
  const { language } = config;
  const texts = reviewTexts[language];
  const guard = createGuard(texts.tooManyAttempts, (token) => gateway.ask({ type: 'review.overview', token }));
  const document = `${drawDocument(language)}`;
  // Anyone can ask for the document, so asking must cost no compressor's time or memory.
  const compressedDocument = gzipSync(document);
  const framers = channels.flatMap((channel) => channel.miniAppFramedBy ?? []);
  const headers = { ...SECURITY_HEADERS, 'Content-Security-Policy': contentSecurityPolicy(framers) };

  function fail(context: Context, { failure, message }: CallFailure, status?: 400 | 404 | 413 | 500) {
    const answer: Failure = { failure, problem: `${drawCardText(message, language)}` };
    return context.json(answer, status ?? STATUS_BY_FAILURE[failure]);
  }
  const refuse = (context: Context, text: string, status: 400 | 404 | 413 | 500) =>
    fail(context, new CallFailure('refused', text), status);

  const routes = new Hono();
  routes.get('/', (context) => sendCompressed(context, 'text/html', document, compressedDocument));
  routes.get('/health', (context) => context.text(HEALTH_ANSWER));
  for (const [name, call] of Object.entries<Call<unknown, object>>(createCalls(gateway, language))) {
    const isSignIn = name === 'sign-in';
    const maxSize = name === 'comment' ? MAX_COMMENTS_BODY_BYTES : MAX_BODY_BYTES;
    const limit = bodyLimit({ maxSize, onError: (context) => refuse(context, texts.tooLarge, 413) });
    // This comes before the body is read, so that a stranger cannot make the service hold a large one.
    const admit: MiddlewareHandler = async (context, next) => {
      const token = isSignIn ? undefined : tokenOf(context);
      if (!token && !isSignIn) throw new CallFailure('signed-out', texts.signIn);
      await guard.admit(token);
      await next();
    };
    routes.post(`/api/${name}`, admit, limit, async (context) => {
      // Another site's page cannot send this type without asking first, and is never given leave.
      const isJson = context.req.header('Content-Type') === 'application/json';
      const params = call.params.safeParse(isJson && (await context.req.json().catch(() => undefined)));
      if (!params.success) return refuse(context, texts.badRequest, 400);
      const result = await call.run(params.data, { token: tokenOf(context) ?? '', signal: context.req.raw.signal });
      if ('token' in result) guard.remember(`${result.token}`);
      return sendCompressed(context, 'application/json', JSON.stringify(result));
    });
  }

  const app = new Hono();
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    await next();
  });
  for (const prefix of new Set(['/', new URL(url).pathname])) app.route(prefix, routes);
  app.notFound((context) => refuse(context, texts.notFound, 404));
  app.onError((error, context) => {
    if (error instanceof CallFailure) {
      if (error.failure === 'signed-out') guard.forget(tokenOf(context) ?? '');
      return fail(context, error);
    }
    log.error('call failed', { path: context.req.path, error });
    return refuse(context, texts.broken, 500);
  });
  return app;
}
