// How `caraka dashboard` finds a running dashboard and makes a link that signs a browser in.
import { createHmac } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { readJsonFile } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { isAlive, type ProcessStamp } from '../base/process.ts';

export const DASHBOARD_HOST = '127.0.0.1';
export const LOGIN_LINK_LIFETIME_MINUTES = 10;

export interface Address {
  host: string;
  port: number;
}

/**
 * The file in run/ that describes a running dashboard. It is written only after the port is bound, so a login link
 * never points at another program's server.
 */
export interface RunningDashboard extends Address, ProcessStamp {
  /** The secret key that signs login tickets. Each dashboard process generates a new key. */
  key: string;
  /** Whether it was started with port 0, so that the system chose its port. */
  isOnAnyPort?: boolean;
}

export const dashboardFile = (home: Home, port: number) => join(home.run, `dashboard.${port}.door`);

/** Finds the running dashboard that listens on `port`. Returns undefined if there is none. */
export function findDashboard(home: Home, port: number) {
  const dashboard = readJsonFile<RunningDashboard>(dashboardFile(home, port));
  return dashboard && isAlive(dashboard) ? dashboard : undefined;
}

/** Finds a running dashboard that listens on `host`, on a port that the system chose. */
export function findDashboardOnAnyPort(home: Home, host: string) {
  return (existsSync(home.run) ? readdirSync(home.run) : [])
    .flatMap((name) => /^dashboard\.(\d+)\.door$/.exec(name)?.[1] ?? [])
    .map((port) => findDashboard(home, Number(port)))
    .find((dashboard) => dashboard?.isOnAnyPort && dashboard.host === host);
}

const httpOriginOf = ({ host, port }: Address) => `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;

/** Builds the ticket for a login link: an expiry time and its signature. The dashboard accepts each ticket once. */
export const loginTicket = (key: string, expiresAt: number) =>
  `${expiresAt.toString(36)}.${createHmac('sha256', key).update(`${expiresAt}`).digest('base64url').slice(0, 22)}`;

export const loginLink = (dashboard: RunningDashboard) =>
  `${httpOriginOf(dashboard)}/?key=${loginTicket(dashboard.key, Date.now() + LOGIN_LINK_LIFETIME_MINUTES * 60_000)}`;
