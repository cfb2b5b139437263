// Passes messages to the gateway in order. Each stays in signal-cli's output until the gateway has committed it.
import type { Say } from '../../shared/channel-kit/channel.ts';
import type { Log } from '../../shared/runtime/log.ts';
import type { SignalCli } from './client/client.ts';
import type { Received } from './client/protocol.ts';
import type { Intake } from './connection.ts';
import type { Translate } from './incoming.ts';
import type { KeyWatch } from './keys.ts';

interface IntakeParts {
  say: Say;
  keys: KeyWatch;
  translate: Translate;
  log: Log;
  signal: AbortSignal;
}

export function createIntake({ say, keys, translate, log, signal }: IntakeParts): Intake {
  const abandoned = new WeakSet<SignalCli>();
  let queue = Promise.resolve();

  /** Nothing may pass a key that could not be checked. The next signal-cli begins again with what is not done. */
  function abandon(cli: SignalCli, error: unknown) {
    if (abandoned.has(cli)) return;
    abandoned.add(cli);
    log.warn('keys not checked', { error });
    void cli.stop();
  }

  function enqueue(cli: SignalCli, step: () => Promise<unknown>) {
    queue = queue.then(async () => {
      if (!signal.aborted && !abandoned.has(cli)) await step().catch((error) => abandon(cli, error));
    });
  }

  const logSkippedMessage = (error: unknown) => log.error('message skipped', { error });

  function tryToTranslate({ envelope }: Received) {
    try {
      return translate(envelope);
    } catch (error) {
      logSkippedMessage(error);
      return undefined;
    }
  }

  async function forward(cli: SignalCli, received: Received, done: () => void) {
    const { envelope, exception } = received;
    if (exception) log.warn('message not decrypted', { error: exception.type, sender: envelope.sourceUuid });
    if (exception?.type === 'UntrustedIdentityException' && envelope.sourceUuid) {
      keys.awaitChange(cli, envelope.sourceUuid).then(done, (error) => abandon(cli, error));
      return;
    }
    const incoming = tryToTranslate(received);
    if (!incoming) return done();
    await keys.check(cli, incoming.fact.sender.id);
    void say(incoming.fact, incoming.id).catch(logSkippedMessage).then(done);
  }

  return {
    checkKeys: (cli) => enqueue(cli, () => keys.checkEveryone(cli)),
    receive: (cli, received, done) => enqueue(cli, () => forward(cli, received, done)),
  };
}
