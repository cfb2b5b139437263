// Baileys is no part of Caraka's own install: set-up puts the pinned version under the home, and it is loaded from there.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Library from '@whiskeysockets/baileys';
import { peerDependencies } from '../../../package.json';
import { readRecord } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { proxyAgent, proxyFor } from '../../../shared/channel-kit/proxy.ts';
import { pathInHome } from '../manifest.ts';
import type { Auth } from './auth.ts';
import { fetchWebVersion } from './version.ts';

export type Baileys = typeof Library;

const NAME = '@whiskeysockets/baileys';
export const PINNED_BAILEYS = `${NAME}@${peerDependencies[NAME]}`;

/** Undefined unless exactly the pinned version is installed. */
export function loadBaileys(home: Home): Baileys | undefined {
  const manifest = join(pathInHome(home, 'baileys'), 'node_modules', NAME, 'package.json');
  if (readRecord<{ version: string }>(manifest)?.version !== peerDependencies[NAME]) return;
  // libsignal prints whole sessions, private keys included, through these two.
  console.info = console.warn = () => {};
  return createRequire(manifest)(NAME);
}

const nothing = () => {};
/** Baileys logs keys and chat text. */
const SILENT: Library.SocketConfig['logger'] = {
  level: 'silent',
  child: () => SILENT,
  trace: nothing,
  debug: nothing,
  info: nothing,
  warn: nothing,
  error: nothing,
};

export const closeCodeOf = ({ lastDisconnect }: Partial<Library.ConnectionState>) =>
  (lastDisconnect?.error as { output?: { statusCode?: number } } | undefined)?.output?.statusCode;

/** WhatsApp asks for a new connection at once, as it always does after linking. */
export const RESTART_REQUIRED = 515;
/** The version of WhatsApp Web that Baileys claims to be is too old. */
export const OUTDATED = 405;
export const LOGGED_OUT = 401;

type Ending = 'loggedOut' | 'banned' | 'replaced';
const ENDINGS: Record<number, Ending> = { [LOGGED_OUT]: 'loggedOut', 411: 'loggedOut', 403: 'banned', 440: 'replaced' };

/** Why a connection that closed with this code must not be tried again, if it must not. */
export const endingOf = (code = 0): Ending | undefined => ENDINGS[code];

/** Returns how to open a socket. One that has closed is never reopened. */
export async function createDialler(baileys: Baileys, auth: Auth, configuredProxy?: string) {
  const proxy = proxyFor('https://web.whatsapp.com', configuredProxy);
  const agent = (proxy ? await proxyAgent(proxy) : undefined) as Library.SocketConfig['agent'];
  let version: Library.WAVersion | undefined;

  return async function dial(options: Partial<Library.SocketConfig> = {}) {
    version ??= await fetchWebVersion(baileys, configuredProxy);
    const socket = baileys.makeWASocket({
      auth: auth.state,
      logger: SILENT,
      agent,
      fetchAgent: agent,
      // Otherwise the phone stops showing notifications.
      markOnlineOnConnect: false,
      syncFullHistory: false,
      ...(version && { version }),
      ...options,
    });
    socket.ev.on('creds.update', auth.save);
    socket.ev.on('connection.update', (update) => {
      if (closeCodeOf(update) === OUTDATED) version = undefined;
    });
    // Baileys would wait for ever on an answer that is no WebSocket, as from a proxy that refuses.
    socket.ws.on('unexpected-response', () => void socket.end(new Error('not a WebSocket')));
    return socket;
  };
}
