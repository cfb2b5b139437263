// Loads Baileys and opens its sockets. Baileys does not ship with Caraka: set-up installs the pinned version in the
// home.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Library from '@whiskeysockets/baileys';
import { peerDependencies } from '../../../package.json';
import { readJsonFile } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { proxyAgent, proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { baileysFolder } from '../manifest.ts';
import type { Auth } from './auth.ts';

export type Baileys = typeof Library;

const PACKAGE_NAME = '@whiskeysockets/baileys';
export const PINNED_BAILEYS = `${PACKAGE_NAME}@${peerDependencies[PACKAGE_NAME]}`;

const manifestPathIn = (home: Home) => join(baileysFolder(home), 'node_modules', PACKAGE_NAME, 'package.json');

/** Whether exactly the pinned version is installed. None of its code is run. */
export const isBaileysInstalled = (home: Home) =>
  readJsonFile<{ version: string }>(manifestPathIn(home))?.version === peerDependencies[PACKAGE_NAME];

/** Loads Baileys from Caraka's home. Returns undefined if it is not installed. */
export function loadBaileys(home: Home): Baileys | undefined {
  if (!isBaileysInstalled(home)) return;
  // libsignal logs whole sessions, private keys included, with `console.info` and `console.warn`.
  console.info = console.warn = () => {};
  return createRequire(manifestPathIn(home))(PACKAGE_NAME);
}

const noop = () => {};
/** A logger that drops everything, because Baileys would log keys and chat text. */
const SILENT_LOGGER: Library.SocketConfig['logger'] = {
  level: 'silent',
  child: () => SILENT_LOGGER,
  trace: noop,
  debug: noop,
  info: noop,
  warn: noop,
  error: noop,
};

export const closeCodeOf = ({ lastDisconnect }: Partial<Library.ConnectionState>) =>
  (lastDisconnect?.error as { output?: { statusCode?: number } } | undefined)?.output?.statusCode;

/** The close code with which WhatsApp asks for an immediate reconnect, as it always does after linking. */
export const RESTART_REQUIRED = 515;
/** The close code for a client that reports too old a version of WhatsApp Web. */
export const VERSION_OUTDATED = 405;
export const LOGGED_OUT = 401;

type StopReason = 'loggedOut' | 'banned' | 'replaced';
const STOP_REASONS: Record<number, StopReason> = {
  [LOGGED_OUT]: 'loggedOut',
  411: 'loggedOut',
  403: 'banned',
  440: 'replaced',
};

/** The reason never to reconnect after this close code, or undefined if reconnecting is safe. */
export const stopReasonOf = (code = 0): StopReason | undefined => STOP_REASONS[code];

/** Returns a function that opens a new socket. A closed socket cannot be reopened. */
export async function createDialler(baileys: Baileys, auth: Auth, configuredProxy?: string) {
  const proxy = proxyFor('https://web.whatsapp.com', configuredProxy);
  const agent = (proxy ? await proxyAgent(proxy) : undefined) as Library.SocketConfig['agent'];
  // Imported here so that `caraka doctor`, which uses this file, does not load an HTTP client.
  const { fetchWebVersion } = await import('./version.ts');
  let version: Library.WAVersion | undefined;

  return async function dial(options: Partial<Library.SocketConfig> = {}) {
    version ??= await fetchWebVersion(baileys, configuredProxy);
    const socket = baileys.makeWASocket({
      auth: auth.state,
      logger: SILENT_LOGGER,
      agent,
      fetchAgent: agent,
      // While a linked device is marked online, the phone shows no notifications.
      markOnlineOnConnect: false,
      syncFullHistory: false,
      ...(version && { version }),
      ...options,
    });
    socket.ev.on('creds.update', auth.save);
    socket.ev.on('connection.update', (update) => {
      if (closeCodeOf(update) === VERSION_OUTDATED) version = undefined;
    });
    // Baileys would hang on an HTTP response that is not a WebSocket upgrade, such as a proxy's refusal.
    socket.ws.on('unexpected-response', () => socket.end(new Error('not a WebSocket')));
    return socket;
  };
}
