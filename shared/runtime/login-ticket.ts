// How `caraka dashboard` finds a running dashboard and makes a link into it.
import { createHmac } from 'node:crypto';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { readRecord } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import { isAlive, type ProcessStamp } from '../base/process.ts';

export const DASHBOARD_HOST = '127.0.0.1';
export const LINK_MINUTES = 10;

export interface Address {
  host: string;
  port: number;
}

/** Written once the process holds the port, so no link leads to someone else's server. The key dies with the process. */
export interface RunningDashboard extends Address, ProcessStamp {
  key: string;
}

export const dashboardFile = (home: Home, port: number) => join(home.run, `dashboard.${port}.door`);

/** The dashboard that holds this port now, if one does. */
export function findDashboard(home: Home, port: number) {
  const door = readRecord<RunningDashboard>(dashboardFile(home, port));
  return door && isAlive(door) ? door : undefined;
}

const originOf = ({ host, port }: Address) => `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;

export const loginTicket = (key: string, expiresAt: number) =>
  `${expiresAt.toString(36)}.${createHmac('sha256', key).update(`${expiresAt}`).digest('base64url').slice(0, 22)}`;

export const loginLink = (door: RunningDashboard) =>
  `${originOf(door)}/?key=${loginTicket(door.key, Date.now() + LINK_MINUTES * 60_000)}`;
