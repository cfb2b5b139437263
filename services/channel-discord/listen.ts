// Keeps the socket open, saves the last event that the gateway confirmed, and reports the channel's health.

import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { failureOf } from '../../shared/channel-kit/failure.ts';
import { createRetrier } from '../../shared/channel-kit/retrier.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { Bot } from './bot.ts';
import type { TryRead } from './catch-up.ts';
import { type SocketState, stayConnected } from './client/socket.ts';
import { createEvents } from './events.ts';

const BAD_TOKEN_CLOSE_CODE = 4004;

export function listen(service: Service, bot: Bot, say: Say, signal: AbortSignal) {
  const { stateFile, texts, log } = bot;
  const { retry } = createRetrier({}, log);
  const tryRead: TryRead = (call) =>
    retry(call).catch((error) => {
      if (!failureOf(error)) throw error;
      log.warn('not readable', { error: error.message });
      return undefined;
    });
  const handle = createEvents(bot, say, tryRead);
  let confirmed: Promise<unknown> = Promise.resolve();

  function report(next: SocketState) {
    const identity = stateFile.state.name;
    if (next.state === 'connected') return service.report({ state: 'ready', identity });
    if (next.state === 'refused')
      service.fail(
        new SetupError(next.code === BAD_TOKEN_CLOSE_CODE ? texts.badToken : texts.closed(next.code, next.reason)),
      );
    const problem = next.state === 'unreachable' ? texts.unreachable(next.reason) : texts.rationed(next.until);
    service.report({ state: 'degraded', problem, identity });
  }

  function save() {
    try {
      stateFile.save();
    } catch (error) {
      log.error('position not saved', { error });
    }
  }

  signal.addEventListener('abort', save);
  return stayConnected(bot, {
    stateFile,
    signal,
    report,
    onEvent(event, session) {
      if (event.t === 'READY') stateFile.state.name = `@${event.d.user.username}`;
      // An event that throws is skipped. Otherwise Discord would replay it for ever, and block all later ones.
      const handled = handle(event).catch((error) => log.error('event skipped', { type: event.t, error }));
      confirmed = Promise.all([handled, confirmed]).then(([needsSaving]) => {
        stateFile.state.session = session;
        if (needsSaving) save();
      });
    },
  });
}
