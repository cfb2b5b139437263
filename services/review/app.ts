// The HTTP routes. A proxy may serve them under a path of its own, and may or may not take that path off.
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HEALTH_ANSWER } from '../../shared/runtime/review.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { drawCardText } from '../../shared/web/markdown.ts';
import { type Call, createCalls } from './calls.ts';
import type { Failure } from './common/api.ts';
import { reviewTexts } from './common/texts.ts';
import { createGuard, SECURITY_HEADERS } from './guard.ts';
import { CallFailure } from './source/failure.ts';
import type { Gateway } from './source/gateway.ts';
import { contentSecurityPolicy, drawDocument } from './view/document.ts';

const MAX_BODY_BYTES = 32 * 1024;
const MAX_COMMENTS_BODY_BYTES = 1024 * 1024;

const STATUS_BY_FAILURE = { 'signed-out': 401, refused: 403, unavailable: 503 } as const;

/** Hono's own middleware compresses through web streams, which take a new process tens of milliseconds to load. */
async function sendCompressed(context: Context, type: string, text: string) {
  const headers = { 'Content-Type': `${type}; charset=utf-8` };
  if (!/\bgzip\b/.test(context.req.header('Accept-Encoding') ?? '')) return context.body(text, 200, headers);
  return context.body(await promisify(gzip)(text), 200, { ...headers, 'Content-Encoding': 'gzip' });
}

export function createApp({ config, log, channels }: Service, gateway: Gateway, url: string) {
  const { language } = config;
  const texts = reviewTexts[language];
  const guard = createGuard(texts.tooManyAttempts);
  const document = `${drawDocument(language)}`;
  const framers = channels.flatMap((channel) => channel.miniAppFramedBy ?? []);
  const headers = { ...SECURITY_HEADERS, 'Content-Security-Policy': contentSecurityPolicy(framers) };

  function fail(context: Context, { failure, message }: CallFailure, status?: 400 | 404 | 413 | 500) {
    const answer: Failure = { failure, problem: `${drawCardText(message, language)}` };
    return context.json(answer, status ?? STATUS_BY_FAILURE[failure]);
  }
  const refuse = (context: Context, text: string, status: 400 | 404 | 413 | 500) =>
    fail(context, new CallFailure('refused', text), status);

  const routes = new Hono();
  routes.get('/', (context) => sendCompressed(context, 'text/html', document));
  routes.get('/health', (context) => context.text(HEALTH_ANSWER));
  for (const [name, call] of Object.entries<Call<unknown, object>>(createCalls(gateway, language))) {
    const maxSize = name === 'comment' ? MAX_COMMENTS_BODY_BYTES : MAX_BODY_BYTES;
    const limit = bodyLimit({ maxSize, onError: (context) => refuse(context, texts.tooLarge, 413) });
    routes.post(`/api/${name}`, limit, async (context) => {
      const token = /^Bearer ([!-~]{1,256})$/.exec(context.req.header('Authorization') ?? '')?.[1];
      const isSignIn = name === 'sign-in';
      if (!token && !isSignIn) throw new CallFailure('signed-out', texts.signIn);
      // Another site's page cannot send this type without asking first, and is never given leave.
      const isJson = context.req.header('Content-Type') === 'application/json';
      const params = call.params.safeParse(isJson && (await context.req.json().catch(() => undefined)));
      if (!params.success) return refuse(context, texts.badRequest, 400);
      const caller = { token: token ?? '', signal: context.req.raw.signal };
      const result = await guard.admit(isSignIn ? undefined : token, () => call.run(params.data, caller));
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
    if (error instanceof CallFailure) return fail(context, error);
    log.error('call failed', { path: context.req.path, error });
    return refuse(context, texts.broken, 500);
  });
  return app;
}
