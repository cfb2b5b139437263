// Who gets in. docs/dashboard.md gives the reasoning.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { sha256 } from '../../shared/base/ids.ts';
import { DASHBOARD_HOST, loginTicket } from '../../shared/runtime/login-ticket.ts';

const COOKIE = 'caraka';

export const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const random = (bytes: number) => randomBytes(bytes).toString('hex');

/** New at every start, so what a browser later tells a stranger who has taken over the port opens nothing. */
export const newSecrets = () => ({
  links: random(32),
  cookie: random(32),
  /** Where the pages live. A browser sends a host's cookies to all of its ports, but only under the cookie's path. */
  base: `/${random(12)}`,
  /** A page holds this and never sends it, so it can tell this process from whatever answers on the port next. */
  proof: random(12),
});
export type Secrets = ReturnType<typeof newSecrets>;

const same = (a: string, b: string) => timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

/** A name that merely resolves to this machine may be a web site's. The port may be a tunnel's. */
export function isOwnHost({ incoming }: HttpBindings) {
  const name = incoming.headers.host?.toLowerCase().replace(/:\d+$/, '');
  const reached = incoming.socket.localAddress?.replace(/^::ffff:/, '');
  return ['localhost', DASHBOARD_HOST, reached, `[${reached}]`].includes(name ?? '');
}

export function createGuard({ links, cookie, base }: Secrets) {
  // A terminal that opens a link puts it on a command line, which every local user can read.
  const spent = new Set<string>();
  return {
    /** Trades a link's ticket for the cookie, once. */
    admit(context: Context) {
      const ticket = context.req.query('key') ?? '';
      const expiresAt = Number.parseInt(ticket, 36);
      if (!(expiresAt > Date.now()) || spent.has(ticket) || !same(ticket, loginTicket(links, expiresAt))) return false;
      spent.add(ticket);
      setCookie(context, COOKIE, cookie, { path: base, httpOnly: true, sameSite: 'Strict' });
      return true;
    },
    knows: (context: Context) => same(getCookie(context, COOKIE) ?? '', cookie),
  };
}
