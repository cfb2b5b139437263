// Reconnects with backoff, which Baileys never does itself. Stops when more attempts could get the number banned.
import type { WASocket } from '@whiskeysockets/baileys';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { closeCodeOf, LOGGED_OUT, RESTART_REQUIRED, stopReasonOf } from './library.ts';

const FIRST_RECONNECT_DELAY_MS = 5000;
const MAX_RECONNECT_DELAY_MS = 300_000;
const MAX_OFFLINE_RETRY_DELAY_MS = 30_000;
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
      // Treat a QR code as a logout, because WhatsApp sends one only to a device that is not linked.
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
  let reconnectCount = 0;
  let offlineAttempts = 0;
  let hasRestarted = false;
  const backOff = (attemptCount: number, longestMs: number) =>
    wait(Math.random() * Math.min(FIRST_RECONNECT_DELAY_MS * 2 ** attemptCount, longestMs), signal);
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
      await backOff(offlineAttempts++, MAX_OFFLINE_RETRY_DELAY_MS);
      continue;
    }
    offlineAttempts = 0;
    if (uptimeMs >= STABLE_CONNECTION_MS) {
      reconnectCount = 0;
      hasRestarted = false;
    }
    if (code === RESTART_REQUIRED && !hasRestarted) {
      hasRestarted = true;
      continue;
    }
    if (reconnectCount === MAX_RECONNECTS) return 'exhausted';
    await backOff(reconnectCount++, MAX_RECONNECT_DELAY_MS);
  }
}
