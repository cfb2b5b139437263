// Keeps a socket open, for as long as that is wise. Baileys itself never reconnects.
import type { WASocket } from '@whiskeysockets/baileys';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { closeCodeOf, endingOf, LOGGED_OUT, RESTART_REQUIRED } from './library.ts';

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 300_000;
const LONGEST_OFFLINE_PAUSE_MS = 30_000;
const MOST_RECONNECTS = 6;
const STEADY_MS = 60_000;

type Socket = Pick<WASocket, 'ev' | 'ws' | 'end'>;

interface Closing {
  code?: number;
  /** How long it was logged in, in ms. */
  lasted: number;
  /** Whether it got as far as WhatsApp. */
  reached: boolean;
}

interface Line<S extends Socket> {
  dial(): Promise<S>;
  onOpen(socket: S): void;
  onClose(closing: Closing): void;
}

/** Resolves when the socket has closed. */
function live<S extends Socket>(socket: S, line: Line<S>) {
  let openedAt: number | undefined;
  let reached = false;
  socket.ws.once('open', () => {
    reached = true;
  });
  return new Promise<Closing>((resolve) => {
    const close = (code?: number) => resolve({ code, reached, lasted: Date.now() - (openedAt ?? Date.now()) });
    socket.ev.on('connection.update', (update) => {
      if (update.connection === 'close') close(closeCodeOf(update));
      // Only a device that is not linked is shown one.
      if (update.qr) close(LOGGED_OUT);
      if (update.connection !== 'open') return;
      openedAt = Date.now();
      line.onOpen(socket);
    });
  });
}

/** Resolves to why it stopped, or to nothing after `signal`. The last socket stays open for the last words. */
export async function stayConnected<S extends Socket>(line: Line<S>, signal: AbortSignal) {
  let reconnects = 0;
  let offlineTries = 0;
  let restarted = false;
  const pause = (tries: number, longestMs: number) =>
    wait(Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** tries, longestMs), signal);
  while (!signal.aborted) {
    const socket = await line.dial();
    const closing = await live(socket, line);
    const { code, lasted, reached } = closing;
    void socket.end(undefined);
    line.onClose(closing);
    const ending = endingOf(code);
    if (ending) return ending;
    // WhatsApp never saw this try, so it cannot count against the number.
    if (!reached) {
      await pause(offlineTries++, LONGEST_OFFLINE_PAUSE_MS);
      continue;
    }
    offlineTries = 0;
    if (lasted >= STEADY_MS) [reconnects, restarted] = [0, false];
    if (code === RESTART_REQUIRED && !restarted) {
      restarted = true;
      continue;
    }
    if (reconnects === MOST_RECONNECTS) return 'exhausted';
    await pause(reconnects++, LONGEST_PAUSE_MS);
  }
}
