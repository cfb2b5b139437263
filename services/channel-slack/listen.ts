// Keeps the socket open, and catches up from history each time that it opens.
import type { Say } from '../../shared/channel-kit/channel.ts';
import { failureOf } from '../../shared/channel-kit/failure.ts';
import { backoffMs, wait } from '../../shared/channel-kit/wait.ts';
import type { Bot } from './bot.ts';
import type { Client } from './client/client.ts';
import { openSocket } from './client/socket.ts';
import { createEventHandler } from './events.ts';
import type { Health } from './health.ts';

/** A connection that ends sooner than this is not replaced at once, so that a fault cannot make a tight loop. */
const MIN_CONNECTION_MS = 1000;

interface ListenOptions {
  /** The client with the app's token. */
  appClient: Client;
  health: Health;
  say: Say;
  signal: AbortSignal;
}

export async function listen(bot: Bot, { appClient, health, say, signal }: ListenOptions) {
  const { onEnvelope, catchUp } = createEventHandler(bot, say);

  /** Opens a connection, and resolves when it has ended. */
  async function runConnection() {
    const { closed } = await openSocket(appClient, {
      signal,
      onEnvelope,
      onHello({ connectionCount }) {
        catchUp();
        health.reportConnected(bot.handle, connectionCount);
      },
    }).catch(health.countFailure);
    await Promise.all([closed, wait(MIN_CONNECTION_MS, signal)]);
  }

  for (let failureCount = 0; !signal.aborted; ) {
    try {
      await runConnection();
      failureCount = 0;
    } catch (error) {
      const failure = failureOf(error);
      if (!failure) throw error;
      await wait(failure.kind === 'rate-limited' ? failure.retryAfterMs : backoffMs(failureCount++), signal);
    }
  }
}
