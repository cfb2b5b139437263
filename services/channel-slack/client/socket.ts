// One Socket Mode connection, on which Slack delivers messages, taps and slash commands.
import { SocketModeClient } from '@slack/socket-mode';
import { ChannelError, NO_ANSWER } from '../../../shared/channel-kit/failure.ts';
import { asChannelError, type Client, SILENT_LOGGER } from './client.ts';

/** A connection whose pings go unanswered for this long is dead, as after a laptop's sleep. */
const PONG_TIMEOUT_MS = 15_000;

export interface Envelope {
  /** `events_api`, `interactive` or `slash_commands`. */
  type: string;
  body: unknown;
  /** Tells Slack not to deliver the envelope again. For a slash command, only its sender is shown `text`. */
  ack(response?: { text: string }): Promise<void>;
}

interface Hello {
  appId?: string;
  /** How many connections the app has, with this one. Slack deals each envelope to just one of them. */
  connectionCount: number;
}

interface SocketOptions {
  /** Closes the connection. */
  signal: AbortSignal;
  /** Called before any envelope. */
  onHello?(hello: Hello): void;
  onEnvelope(envelope: Envelope): void;
}

function readHello(frame: string): Hello | undefined {
  try {
    const { type, connection_info, num_connections = 1 } = JSON.parse(frame);
    return type === 'hello' ? { appId: connection_info?.app_id, connectionCount: num_connections } : undefined;
  } catch {
    return undefined;
  }
}

/** Connects once, with a client that has the app's token. Resolves when Slack has said hello. */
export async function openSocket({ token, http, libraryOptions }: Client, options: SocketOptions) {
  const { signal, onHello, onEnvelope } = options;
  // The library's own reconnection ends the process if the network is down, and reports nothing while it waits.
  const socket = new SocketModeClient({
    appToken: token,
    autoReconnectEnabled: false,
    clientPingTimeout: PONG_TIMEOUT_MS,
    clientOptions: libraryOptions,
    dispatcher: http.dispatcher,
    logger: SILENT_LOGGER,
  });
  const close = () => socket.disconnect();
  const closed = new Promise<void>((resolve) => socket.once('disconnected', () => resolve()));
  signal.addEventListener('abort', close);
  void closed.then(() => signal.removeEventListener('abort', close));
  socket.on('slack_event', onEnvelope);
  // The library does not pass on what the hello says, so it is read from the raw frames.
  let hello: Hello | undefined;
  socket.on('ws_message', (frame) => {
    if (hello) return;
    hello = readHello(frame);
    if (hello) onHello?.(hello);
  });

  try {
    await http.withDeadline({ signal }, (deadline) => {
      const gaveUp = new Promise((_, reject) =>
        deadline.addEventListener('abort', () => reject(new ChannelError({ kind: 'unreachable' }, NO_ANSWER))),
      );
      return Promise.race([socket.start(), gaveUp]);
    });
  } catch (error) {
    void close();
    // The library rejects with nothing if the connection closes before the hello.
    throw asChannelError(error ?? new ChannelError({ kind: 'unreachable' }, 'the socket did not open'));
  }
  return { connectionCount: 1, ...hello, closed };
}
