// Access control: the login link, the cookie and the Host check. docs/dashboard.md lists the risks that they guard against.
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

/** These are new at every start. If another program takes over the port, the cookie that a browser sends it is worthless. */
export const newSecrets = () => ({
  /** Signs the tickets in login links. */
  ticketKey: random(32),
  cookie: random(32),
  /** The pages' random path. A browser sends a host's cookies to all of its ports, so the cookie is limited to this path. */
  basePath: `/${random(12)}`,
  /** A page holds this id and never sends it. If the event stream names another id, a different program has the port. */
  instanceId: random(12),
});
export type Secrets = ReturnType<typeof newSecrets>;

/** Compares in constant time. */
const isEqual = (a: string, b: string) => timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

/** Guards against DNS rebinding by refusing any other host name. The port is ignored, since a tunnel may change it. */
export function isOwnHost({ incoming }: HttpBindings) {
  const name = incoming.headers.host?.toLowerCase().replace(/:\d+$/, '');
  const address = incoming.socket.localAddress?.replace(/^::ffff:/, '');
  return ['localhost', DASHBOARD_HOST, address, `[${address}]`].includes(name ?? '');
}

export function createGuard({ ticketKey, cookie, basePath }: Secrets) {
  // Each ticket works once: opening a link can put it on a command line, which every local user can read.
  const usedTickets = new Set<string>();
  return {
    /** Sets the cookie if the request has a valid, unused ticket. Returns whether it did. */
    logIn(context: Context) {
      const ticket = context.req.query('key') ?? '';
      const expiresAt = Number.parseInt(ticket, 36);
      if (!(expiresAt > Date.now()) || usedTickets.has(ticket) || !isEqual(ticket, loginTicket(ticketKey, expiresAt)))
        return false;
      usedTickets.add(ticket);
      setCookie(context, COOKIE, cookie, { path: basePath, httpOnly: true, sameSite: 'Strict' });
      return true;
    },
    isLoggedIn: (context: Context) => isEqual(getCookie(context, COOKIE) ?? '', cookie),
  };
}
