// Keeps a socket open, for as long as that is wise. Baileys itself never reconnects.
import type { WASocket } from '@whiskeysockets/baileys';
import { wait } from '../../../shared/channel/wait.ts';
import { closeCodeOf, OUTDATED, RESTART_REQUIRED } from '../../../shared/whatsapp/baileys.ts';

const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 300_000;
const MOST_RECONNECTS = 6;
const STEADY_MS = 60_000;
const LOGGED_OUT = 401;

export type Ending = 'loggedOut' | 'banned' | 'replaced' | 'exhausted';
const ENDINGS: Record<number, Ending> = { [LOGGED_OUT]: 'loggedOut', 411: 'loggedOut', 403: 'banned', 440: 'replaced' };

type Socket = Pick<WASocket, 'ev' | 'end'>;

interface Line<S extends Socket> {
  dial(): S;
  learnVersion(): Promise<void>;
  onOpen(socket: S): void;
  onClose(code?: number): void;
}

/** Resolves when the socket has closed, to why, and to how long it was open. */
function live<S extends Socket>(socket: S, line: Line<S>) {
  let openedAt: number | undefined;
  return new Promise<{ code?: number; lasted: number }>((resolve) => {
    const close = (code?: number) => resolve({ code, lasted: Date.now() - (openedAt ?? Date.now()) });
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
export async function stayConnected<S extends Socket>(line: Line<S>, signal: AbortSignal): Promise<Ending | undefined> {
  let reconnects = 0;
  let restarted = false;
  while (!signal.aborted) {
    const socket = line.dial();
    const { code, lasted } = await live(socket, line);
    void socket.end(undefined);
    line.onClose(code);
    const ending = ENDINGS[code ?? 0];
    if (ending) return ending;
    if (lasted >= STEADY_MS) [reconnects, restarted] = [0, false];
    if (code === RESTART_REQUIRED && !restarted) {
      restarted = true;
      continue;
    }
    if (reconnects === MOST_RECONNECTS) return 'exhausted';
    if (code === OUTDATED) await line.learnVersion();
    await wait(Math.random() * Math.min(FIRST_PAUSE_MS * 2 ** reconnects++, LONGEST_PAUSE_MS), signal);
  }
}
