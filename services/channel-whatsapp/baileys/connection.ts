// Reconnects with backoff, which Baileys never does itself. Stops when more attempts could get the number banned.
import type { WASocket } from '@whiskeysockets/baileys';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { closeCodeOf, LOGGED_OUT, RESTART_REQUIRED, stopReasonOf } from './library.ts';

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 300_000;
const LONGEST_OFFLINE_PAUSE_MS = 30_000;
const MAX_RECONNECTS = 6;
const STABLE_CONNECTION_MS = 60_000;

type Socket = Pick<WASocket, 'ev' | 'ws' | 'end'>;

interface CloseInfo {
  code?: number;
  /** How long the socket stayed logged in. */
  uptimeMs: number;
  /** Whether the WebSocket opened at all. */
  reachedServer: boolean;
}

interface ConnectionHooks<AnySocket extends Socket> {
  dial(): Promise<AnySocket>;
  onOpen(socket: AnySocket): void;
  onClose(closeInfo: CloseInfo): void;
}

/** Resolves when the socket has closed. */
function waitForClose<AnySocket extends Socket>(socket: AnySocket, hooks: ConnectionHooks<AnySocket>) {
  let openedAt: number | undefined;
  let reachedServer = false;
  socket.ws.once('open', () => {
    reachedServer = true;
  });
  return new Promise<CloseInfo>((resolve) => {
    const close = (code?: number) => resolve({ code, reachedServer, uptimeMs: Date.now() - (openedAt ?? Date.now()) });
    socket.ev.on('connection.update', (update) => {
      if (update.connection === 'close') close(closeCodeOf(update));
      // WhatsApp sends a QR code only to a device that is not linked.
      if (update.qr) close(LOGGED_OUT);
      if (update.connection !== 'open') return;
      openedAt = Date.now();
      hooks.onOpen(socket);
    });
  });
}

/**
 * Keeps reconnecting. Resolves to the reason for giving up, or to undefined once `signal` has aborted. Aborting leaves
 * the current socket open, so that pending messages can still be sent.
 */
export async function stayConnected<AnySocket extends Socket>(hooks: ConnectionHooks<AnySocket>, signal: AbortSignal) {
  let reconnects = 0;
  let offlineTries = 0;
  let hasRestarted = false;
  const backOff = (tries: number, longestMs: number) =>
    wait(Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** tries, longestMs), signal);
  while (!signal.aborted) {
    const socket = await hooks.dial();
    const closeInfo = await waitForClose(socket, hooks);
    const { code, uptimeMs, reachedServer } = closeInfo;
    void socket.end(undefined);
    hooks.onClose(closeInfo);
    const stopReason = stopReasonOf(code);
    if (stopReason) return stopReason;
    // This attempt never reached WhatsApp, so it does not count towards the limit on reconnects.
    if (!reachedServer) {
      await backOff(offlineTries++, LONGEST_OFFLINE_PAUSE_MS);
      continue;
    }
    offlineTries = 0;
    if (uptimeMs >= STABLE_CONNECTION_MS) {
      reconnects = 0;
      hasRestarted = false;
    }
    if (code === RESTART_REQUIRED && !hasRestarted) {
      hasRestarted = true;
      continue;
    }
    if (reconnects === MAX_RECONNECTS) return 'exhausted';
    await backOff(reconnects++, LONGEST_PAUSE_MS);
  }
}
