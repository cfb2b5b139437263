// Access control: the login link, the cookie and the Host check. Every user of the machine can reach 127.0.0.1, so
// listening there keeps nobody local out.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { sha256 } from '../../shared/base/ids.ts';
import { DASHBOARD_HOST, loginTicket } from '../../shared/runtime/login-ticket.ts';

const COOKIE_NAME = 'caraka';

export const SECURITY_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

const randomHex = (bytes: number) => randomBytes(bytes).toString('hex');

/**
 * Generates new secrets for each start of the dashboard. If another program later takes over the port, a browser may
 * send it the old cookie, but that cookie no longer grants access.
 */
export const generateDashboardSecrets = () => ({
  /** The secret key that signs the tickets in login links. */
  ticketKey: randomHex(32),
  cookie: randomHex(32),
  /**
   * A random prefix for every page's URL. Browsers send a host's cookies to all of its ports, so the cookie is limited
   * to this path to keep it from other local servers.
   */
  basePath: `/${randomHex(12)}`,
  /**
   * Identifies this dashboard process. A page compares it with the id in the event stream, to notice when a different
   * program has taken the port.
   */
  instanceId: randomHex(12),
});
export type DashboardSecrets = ReturnType<typeof generateDashboardSecrets>;

/** Compares two secrets in constant time, so that timing reveals nothing about them. */
const isSameSecret = (a: string, b: string) => timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));

/** Guards against DNS rebinding by refusing any other host name. The port is ignored, since a tunnel may change it. */
export function isOwnHost({ incoming }: HttpBindings) {
  const hostName = incoming.headers.host?.toLowerCase().replace(/:\d+$/, '');
  const localAddress = incoming.socket.localAddress?.replace(/^::ffff:/, '');
  return ['localhost', DASHBOARD_HOST, localAddress, `[${localAddress}]`].includes(hostName ?? '');
}

export function createGuard({ ticketKey, cookie, basePath }: DashboardSecrets) {
  // Each ticket works once: opening a link can put it on a command line, which every local user can read.
  const usedTickets = new Set<string>();
  return {
    /** Sets the cookie if the request has a valid, unused ticket. Returns whether it did. */
    logIn(context: Context) {
      const ticket = context.req.query('key') ?? '';
      const expiresAt = Number.parseInt(ticket, 36);
      if (
        !(expiresAt > Date.now()) ||
        usedTickets.has(ticket) ||
        !isSameSecret(ticket, loginTicket(ticketKey, expiresAt))
      )
        return false;
      usedTickets.add(ticket);
      setCookie(context, COOKIE_NAME, cookie, { path: basePath, httpOnly: true, sameSite: 'Strict' });
      return true;
    },
    isLoggedIn: (context: Context) => isSameSecret(getCookie(context, COOKIE_NAME) ?? '', cookie),
  };
}
