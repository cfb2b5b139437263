// Stands in for the gateway's socket on a joined machine. Each connection is handed to a new `ssh` as its input and
// output, so no frame passes through this process, and ssh sees the end of its input even if the runner is killed.
import { rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import type { GatewayAddress } from '../../../../shared/config/schema.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { type SshEnd, startRelay } from '../../../../shared/ssh/ssh.ts';
import { nextBackoffMs } from './backoff.ts';

/** `onEnd` is called when the newest `ssh` ends. */
export function openTunnel({ home, fail }: Service, gateway: GatewayAddress, onEnd: (end: SshEnd) => void) {
  let server: Server | undefined;
  let relay: ReturnType<typeof startRelay> | undefined;
  let newestConnection: Socket | undefined;
  let lastEnd: SshEnd | undefined;
  let backoffMs = 0;
  /** A time and not a delay, since the link replaces a connection that stays silent during a long wait. */
  let nextStartAt = 0;

  function endRelay() {
    relay?.end();
    relay = undefined;
    newestConnection = undefined;
  }

  async function relayConnection(connection: Socket) {
    connection.on('error', () => {});
    // The link has one connection at a time, so it has given up on the earlier ssh, which may hang on a dead network.
    endRelay();
    newestConnection = connection;
    await sleep(Math.max(0, nextStartAt - performance.now()));
    if (connection === newestConnection) {
      backoffMs = nextBackoffMs(backoffMs, lastEnd);
      nextStartAt = performance.now() + backoffMs;
      relay = startRelay(home, gateway, connection);
      lastEnd = await relay.ended;
      if (connection === newestConnection) onEnd(lastEnd);
    }
    // The link sees its connection end only now, so it cannot reconnect before ssh's error has been reported.
    connection.destroy();
  }

  function listen() {
    server?.close();
    rmSync(home.socketFile, { force: true });
    server = createServer({ pauseOnConnect: true }, relayConnection).on('error', fail).listen(home.socketFile);
  }

  listen();
  const stopRestoring = restoreIfDeleted(home, { path: home.socketFile, restore: listen });
  process.on('exit', endRelay);

  return {
    /** Makes the next `ssh` start at once. Call it when a connection has worked. */
    resetBackoff() {
      backoffMs = 0;
      nextStartAt = 0;
    },
    close() {
      stopRestoring();
      server?.close();
      endRelay();
    },
  };
}
